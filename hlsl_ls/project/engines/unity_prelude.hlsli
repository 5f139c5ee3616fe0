// What Unity's compiler knows without any include: low-precision types and Direct3D 9 samplers.

#define UNITY_FIXED(n) \
    typedef half##n fixed##n; \
    typedef half##n##x2 fixed##n##x2; \
    typedef half##n##x3 fixed##n##x3; \
    typedef half##n##x4 fixed##n##x4;
typedef half fixed;
typedef half1 fixed1;
UNITY_FIXED(2)
UNITY_FIXED(3)
UNITY_FIXED(4)
#undef UNITY_FIXED

#define UNITY_SAMPLER(kind, Image, Coordinates, axes) \
    struct sampler##kind { Image<float4> image; SamplerState state; }; \
    typedef sampler##kind sampler##kind##_half; \
    typedef sampler##kind sampler##kind##_float; \
    float4 tex##kind(sampler##kind s, Coordinates uv) { return s.image.Sample(s.state, uv); } \
    float4 tex##kind(sampler##kind s, Coordinates uv, Coordinates dx, Coordinates dy) \
    { return s.image.SampleGrad(s.state, uv, dx, dy); } \
    float4 tex##kind##grad(sampler##kind s, Coordinates uv, Coordinates dx, Coordinates dy) \
    { return s.image.SampleGrad(s.state, uv, dx, dy); } \
    float4 tex##kind##lod(sampler##kind s, float4 uv) { return s.image.SampleLevel(s.state, uv.axes, uv.w); } \
    float4 tex##kind##bias(sampler##kind s, float4 uv) { return s.image.SampleBias(s.state, uv.axes, uv.w); } \
    float4 tex##kind##proj(sampler##kind s, float4 uv) { return s.image.Sample(s.state, uv.axes / uv.w); }
UNITY_SAMPLER(1D, Texture1D, float, x)
UNITY_SAMPLER(2D, Texture2D, float2, xy)
UNITY_SAMPLER(3D, Texture3D, float3, xyz)
UNITY_SAMPLER(CUBE, TextureCube, float3, xyz)
#undef UNITY_SAMPLER
