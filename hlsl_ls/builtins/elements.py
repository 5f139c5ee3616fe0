"""The sets of scalar types that signatures range over."""

from hlsl_ls.builtins.records import Elements

_FLOAT32 = ("float", "half", "literal float")
_FLOAT_LIKE = (*_FLOAT32, "float16_t", "min10float", "min16float")
_INT32 = ("int", "uint", "literal int")
_INTEGERS = (*_INT32, "int16_t", "uint16_t", "int64_t", "uint64_t")
_NUMERIC = (*_FLOAT_LIKE, "double", *_INTEGERS, "min12int", "min16int", "min16uint")

ELEMENTS = {
    elements.name: elements
    for elements in (
        Elements("bool", ("bool",)),
        Elements("int", ("int", "literal int")),
        Elements("uint", ("uint", "literal int")),
        Elements("int16_t", ("int16_t", "literal int")),
        Elements("uint16_t", ("uint16_t", "literal int")),
        Elements("uint64_t", ("uint64_t",)),
        Elements("float16_t", ("float16_t", "literal float")),
        Elements("float", _FLOAT32),
        Elements("double", ("double", "literal float")),
        Elements("int8_t4_packed", ("int8_t4_packed", "uint", "literal int")),
        Elements("uint8_t4_packed", ("uint8_t4_packed", "uint", "literal int")),
        Elements("float_like", _FLOAT_LIKE),
        Elements("any_float", (*_FLOAT_LIKE, "double")),
        Elements("any_int", _INTEGERS),
        Elements("any_int32", _INT32),
        Elements("any_int64", ("int64_t", "uint64_t", "literal int")),
        Elements("any_int16or32", (*_INT32, "int16_t", "uint16_t")),
        Elements("numeric", _NUMERIC),
        Elements("any", (*_NUMERIC, "bool")),
        Elements("uint_only", ("uint", "uint64_t", "literal int"), strict=True),
        Elements("int32_only", _INT32, strict=True),
        Elements("int64_only", ("uint64_t", "int64_t", "literal int"), strict=True),
        Elements("sint16or32_only", ("int", "int16_t", "literal int"), strict=True),
        Elements("float32_only", ("float", "literal float"), strict=True),
        Elements("double_only", ("double", "literal float"), strict=True),
        Elements("numeric16_only", ("float16_t", "int16_t", "uint16_t", "literal float", "literal int"), strict=True),
        Elements("numeric32_only", (*_FLOAT32, *_INT32), strict=True),
    )
}
