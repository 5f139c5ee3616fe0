"""What HLSL declares by itself, as data: intrinsics, object types, constants, semantics and attributes."""
