#include "lighting.hlsli"

cbuffer Scene : register(b0)
{
    float3 toLight;
    float fogDensity;
    float3 lightColour;
};

Texture2D<float4> albedo;
SamplerState bilinear;

struct Surface
{
    float4 position : SV_Position;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

float4 Shade(Surface surface) : SV_Target
{
    float4 base = albedo.Sample(bilinear, surface.uv);
    clip(base.a - 0.5);
    float3 lit = Lambert(surface.normal, toLight, lightColour);
#if FOG
    lit *= exp(-fogDensity * surface.position.w);
#endif
    return float4(base.rgb * lit, 1);
}
