"""What Unreal and Unity add to HLSL."""
