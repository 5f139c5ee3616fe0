- id: hlsl-ls
  name: hlsl-ls check
  description: Gives DXC's verdict on the shaders of a commit.
  entry: hlsl-ls check
  language: python
  files: \.(hlsl|hlsli|fx|fxh|usf|ush|shader|compute|cginc)$
  require_serial: true
