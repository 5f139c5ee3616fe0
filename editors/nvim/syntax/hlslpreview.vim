" LLVM IR and DXIL, for which Neovim has no rules of its own.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'hlslpreview'

syntax match hlslpreviewKeyword /\<\h\w\+\>/
syntax match hlslpreviewType /\<\%(void\|half\|float\|double\|ptr\|label\|i\d\+\)\>/
syntax keyword hlslpreviewConstant true false null undef poison zeroinitializer
syntax match hlslpreviewNumber /-\=\<\d[0-9A-Fa-fHx.+-]*/
syntax match hlslpreviewString /"[^"]*"/
syntax match hlslpreviewLabel /^[-[:alnum:]$._]\+:/
syntax match hlslpreviewValue /[%!#][-[:alnum:]$._]\+/
syntax match hlslpreviewType /%\%("[^"]*"\|\%(dx\.types\|struct\|class\)\.[-[:alnum:]$._]\+\)/
syntax match hlslpreviewFunction /@\%("[^"]*"\|[-[:alnum:]$._]\+\)/
syntax match hlslpreviewComment /;.*/

highlight default link hlslpreviewKeyword Keyword
highlight default link hlslpreviewType Type
highlight default link hlslpreviewConstant Constant
highlight default link hlslpreviewNumber Number
highlight default link hlslpreviewString String
highlight default link hlslpreviewLabel Label
highlight default link hlslpreviewValue Identifier
highlight default link hlslpreviewFunction Function
highlight default link hlslpreviewComment Comment
