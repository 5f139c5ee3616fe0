float3 Lambert(float3 normal, float3 toLight, float3 colour)
{
    return colour * saturate(dot(normal, toLight));
}
