float4 main(float2 uv) : SV_Target
{
    return float4(uv, 0, 1);
}
