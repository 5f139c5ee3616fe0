local extensions = { shader = 'shaderlab' }
for extension in ('hlsl hlsli hlslinc fx fxh vsh psh usf ush cginc compute raytrace'):gmatch('%S+') do
  extensions[extension] = 'hlsl'
end
vim.filetype.add({ extension = extensions, filename = { ['shadertoolsconfig.json'] = 'jsonc' } })
