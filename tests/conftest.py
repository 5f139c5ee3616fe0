from hlsl_ls.runtime import prepare

prepare()
