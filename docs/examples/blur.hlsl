// A horizontal blur. Its entry point and stage are inferred.
Texture2D<float4> source : register(t0);
RWTexture2D<float3> target : register(u0);

cbuffer Settings : register(b0)
{
    float strength;
    uint2 size;
};

float4 tap(int2 pixel)
{
    return source[clamp(pixel, 0, int2(size) - 1)];
}

[numthreads(8, 8, 1)]
void Blur(uint2 pixel : SV_DispatchThreadID)
{
    float4 blurred = (tap(pixel + int2(-1, 0)) + tap(pixel + int2(1, 0))) / 2;
    target[pixel] = lerp(tap(pixel), blurred, strength); // This drops the alpha, which is worth a warning.
}
