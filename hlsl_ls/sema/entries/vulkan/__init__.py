"""The rules that DXC has only under `-spirv`, and applies before it optimizes."""
