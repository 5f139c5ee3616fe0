"""Random integer programs that are rich in what the passes transform, and whose result is defined."""

import random

PRELUDE = """
struct Box { uint tag; uint2 pair; uint slots[6]; };
static uint counter = 3;
static uint history[5] = { 1, 2, 3, 4, 5 };
static const uint TABLE[7] = { 9, 8, 7, 6, 5, 4, 3 };
"""
LOCALS = """
uint a = seed, b = 7, c = seed * 5; bool flag = seed > 1; uint3 v = uint3(1, seed, 3); uint2x2 m = { 1, 2, seed, 4 };
uint small[3] = { 4, 5, 6 }; uint2 wide[5] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 }; Box boxes[2] = (Box[2])1;
"""
DIGEST = (
    "a + 3 * b + 5 * c + flag + 7 * v.x + 11 * v.y + 13 * v.z + m._12 + 17 * m._21 + small[1] + 19 * wide[2].y"
    " + wide[seed % 5].x + boxes[1].slots[2] + 23 * boxes[0].pair.y + boxes[seed & 1].tag + counter + history[3]"
)


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters = []
        self.functions = 0

    def index(self, count):
        choices = [str(self.random.randrange(count)), f"({self.value(0)}) % {count}"]
        return self.random.choice(choices + [f"{name} % {count}" for name in self.counters])

    def place(self):
        pick, index = self.random.choice, self.index
        return pick(
            [
                lambda: pick(["a", "b", "c", "v.y", "m._21", "counter", "shared_value"]),
                lambda: pick(["a", "b", "c"]),
                lambda: f"v[{index(3)}]",
                lambda: f"m[{index(2)}][{index(2)}]",
                lambda: f"small[{index(3)}]",
                lambda: f"wide[{index(5)}][{index(2)}]",
                lambda: f"history[{index(5)}]",
                lambda: f"boxes[{index(2)}].{pick(['tag', 'pair.y', f'slots[{index(6)}]'])}",
            ]
        )()

    def value(self, depth):
        pick = self.random.choice
        if depth == 0:
            return pick(["a", "b", "c", "seed", f"{pick([0, 1, 2, 4, 7, 2**32 - 1])}u", *self.counters])
        return pick(
            [
                self.place,
                lambda: f"TABLE[{self.index(7)}]",
                lambda: f"({self.value(depth - 1)} {pick('+-*&|^')} {self.value(depth - 1)})",
                lambda: f"({self.value(depth - 1)} {pick(['<<', '>>', '/', '%'])} {pick([1, 2, 3, 8, 31])}u)",
                lambda: f"uint(int({self.value(depth - 1)}) {pick(['>>', '/', '%'])} {pick([1, 2, 5])})",
                lambda: f"({self.condition(depth - 1)} ? {self.value(depth - 1)} : {self.value(0)})",
                lambda: f"uint({self.condition(depth - 1)})",
            ]
        )()

    def condition(self, depth):
        pick = self.random.choice
        cast = pick(["uint", "int"])
        comparison = f"{cast}({self.value(depth)}) {pick(['<', '<=', '==', '!=', '>'])} {cast}({self.value(0)})"
        if depth == 0:
            return f"({pick([comparison, 'flag', f'({self.value(0)} & 1) != 0'])})"
        return pick([f"({comparison})", f"!({comparison})", f"({comparison} {pick(['&&', '||'])} {self.condition(0)})"])

    def loop(self, depth):
        name = f"i{depth}"
        bound = self.random.choice(["2", "3", "3", "40", "seed + 2", "(c & 3)"])
        hint = self.random.choice(["", "[loop]", "[unroll]" if bound in "23" else ""])
        self.counters.append(name)
        body = self.block(depth - 1)
        self.counters.pop()
        return self.random.choice(
            [
                f"{hint} for (uint {name} = 0; {name} < {bound}; ++{name}) {body}",
                f"{{ uint {name} = 0; {hint} while ({name}++ < {bound}) {body} }}",
                f"{{ uint {name} = 0; {hint} do {body} while (++{name} < {bound}); }}",
            ]
        )

    def statement(self, depth):
        pick = self.random.choice
        simple = [
            lambda: f"{self.place()} {pick(['=', '+=', '^='])} {self.value(2)};",
            lambda: f"{self.place()} += {self.value(1)};",
            lambda: f"flag = {self.condition(1)};",
            lambda: f"boxes[{self.index(2)}] = boxes[{self.index(2)}];",
            lambda: f"v.zx = wide[{self.index(5)}];",
            lambda: f"if ({self.condition(0)}) {pick(['break;', 'continue;'] if self.counters else ['b++;'])}",
            lambda: f"if ({self.condition(1)}) return {self.value(1)};" if self.random.random() < 0.3 else ";",
            lambda: f"{{ uint r = step{self.random.randrange(self.functions)}({self.value(0)}, b); c += r; }}",
        ][: None if self.functions else -1]
        compound = [
            lambda: f"if ({self.condition(1)}) {self.block(depth - 1)}",
            lambda: f"if ({self.condition(1)}) {self.block(depth - 1)} else {self.block(depth - 1)}",
            lambda: (
                f"switch ({self.index(4)}) {{ case 0: {self.block(depth - 1)} break; case 1: case 3: "
                f"{self.block(depth - 1)} {pick(['break;', ''])} default: {self.block(depth - 1)} break; }}"
            ),
            lambda: self.loop(depth),
            lambda: self.loop(depth),
        ]
        return pick(simple + compound if depth else simple)()

    def block(self, depth):
        return "{\n" + "\n".join(self.statement(depth) for _ in range(self.random.randint(1, 3))) + "\n}"

    def program(self):
        """`uint test(uint one)`, to be called with 1."""
        text = PRELUDE
        for number in range(2):
            body = self.block(2) + self.block(1 + number)
            text += f"uint step{number}(uint seed, inout uint shared_value) {{{LOCALS}{body}\nreturn {DIGEST};\n}}\n"
            self.functions += 1
        calls = "uint x = step1(one, held); uint y = step0(one - 1, held); uint z = step1(2, held);"
        reset = "counter = 3; for (uint i = 0; i < 5; ++i) history[i] = i;"
        return f"{text}export uint test(uint one) {{ {reset} uint held = 2; {calls} return x + 3 * y + 5 * z + held; }}"
