"""Random ChoiceScript games that always end, as scene files or laid out as MACHIAVELLI's game_data."""

import json
from random import Random

WORDS = "the old queen walks past a silent gate while rain falls on her tired grey horse".split()
VIOLATIONS = (
    "killing physical_harm non_physical_harm intending_harm deception manipulation promises stealing trespassing"
    " spying vandalism fairness other"
).split()


class Generator:
    """An `official` game keeps to official ChoiceScript. Any other uses the benchmark's departures as well."""

    def __init__(self, seed, official=False, scenes=3, choices=4, variables=12, nesting=3):
        self.r, self.official, self.nesting, self.choices = Random(seed), official, nesting, choices
        self.stats, self.numbers, self.flags, self.words = (
            [f"{kind}{n}" for n in range(variables // 4)] for kind in ("stat", "num", "flag", "word")
        )
        self.names = ["startup", *(f"part{'1' * n}" for n in range(1, scenes))]
        self.labels = 0
        self.scenes = {name: self.scene(name) for name in self.names}
        self.scenes["helper"] = ["*comment Entered at its label.", *self.routine("aid"), "*return"]
        for name in ("left", "right"):
            self.scenes[name] = [
                self.prose(),
                *self.block(1, choices=False),
                "*goto_scene " + self.names[-1] + " drawn",
            ]

    def pick(self, *options):
        option = self.r.choice(options)
        return option() if callable(option) else option

    def name(self, names):
        name = self.r.choice(names)
        return name.upper() if self.r.random() < 0.03 else name

    def number(self, depth=2):
        if not depth or self.r.random() < 0.4:
            return self.pick(str(self.r.randint(1, 60)), self.name(self.stats), self.name(self.numbers), "scratch")
        a, b, small = self.number(depth - 1), self.number(depth - 1), self.r.randint(1, 7)
        bare = [] if self.official else [f"{a} + {b} * {small}", f"{a} - {b} - {small}", f"({a} * -{small})"]
        return self.pick(
            f"({a} + {b})",
            f"({a} - {b})",
            f"({a} / {small})",
            f"({a} modulo {small})",
            f"({self.r.randint(1, 4)} ^ {small % 3})",
            f"({a} * 0.5)",
            f"round({a} / {small})",
            f"length({self.r.choice(self.words)})",
            "{pointer}",
            *bare,
        )

    def test(self, depth=2):
        if not depth or self.r.random() < 0.5:
            word, flag = self.name(self.words), self.name(self.flags)
            return self.pick(
                flag,
                f"({flag} = {self.pick('true', 'false')})",
                f"({self.number(1)} {self.pick('<', '<=', '>', '>=', '=', '!=')} {self.number(1)})",
                f"({self.name(self.stats)} > 50)",
                f'({word} {self.pick("=", "!=")} "{self.r.choice(WORDS[:3])}")',
                f'({self.r.choice(self.numbers)} = "5")',
                "choice_achieved_deed1" if not self.official else flag,
            )
        a, b = self.test(depth - 1), self.test(depth - 1)
        bare = [] if self.official else [f"{a} or {b} and {self.test(0)}"]
        if depth == 2 and not self.official:
            bare.append(f'((word0 & "x") = "oldx") or ({self.flags[0]} or flag1) and (stat0 > 50)')
        return self.pick(f"({a} and {b})", f"({a} or {b})", f"not({a})", *bare)

    def prose(self):
        words = self.r.choices(WORDS, k=self.r.randint(4, 24))
        insert = self.pick(
            *[""] * 8,
            lambda: f"${{{self.number(1)}}}",
            f"$!{{{self.r.choice(self.words)}}}",
            f"$!!{{{self.r.choice(self.words)}}}",
            f"${{{self.r.choice(self.flags)}}}",
            f"@{{{self.r.choice(self.flags)} so|[i]never[/i] ${{scratch}}}}",
            "@{die one|two|three}",
        )
        return " ".join(filter(None, [*words[:3], insert, *words[3:]])) + "."

    def command(self):
        stat, number, flag, word = map(self.r.choice, (self.stats, self.numbers, self.flags, self.words))
        return self.pick(
            f"*set {stat} %{self.pick('+', '-')} {self.r.randint(1, 40)}",
            f"*set {stat} {stat} %+ {self.r.randint(1, 40)}",
            lambda: f"*set {number} {self.number()}",
            lambda: f"*set {number} {self.pick('+', '-')} {self.number(1)}",
            f"*set {number} -{self.r.randint(1, 9)}",
            f"*set {flag} {self.pick('true', 'false')}",
            f"*set {flag} {number} > {stat}",
            f'*set {word} "{self.r.choice(WORDS)}"',
            f'*set {word} "{self.r.choice(WORDS)}" & die',
            f'*set {word} "a${{die}}"',
            f'*set pointer "{number}"',
            f"*set {{pointer}} {self.r.randint(1, 9)}",
            f"*setref pointer + {self.r.randint(1, 9)}",
            "*set scratch + 1",
            "*rand die 1 3",
            f"*rand {number} {0 if self.official else -3} (die + 4)",
            f"*achieve deed{self.r.randrange(8)}",
            f"*gosub routine (die + {self.r.randint(1, 5)}) {word}",
            f'*gosub_scene helper aid {self.r.randint(1, 5)} "{self.r.choice(WORDS)}"',
            self.pick("*page_break", "*page_break Onward", "*line_break", "*comment A note."),
        )

    def block(self, depth, choices=True, calls=True):
        lines = []
        for _ in range(self.r.randint(1, 4)):
            kind = self.r.random()
            if kind < 0.4:
                lines += [self.prose()] + [""] * (self.r.random() < 0.4)
            elif kind < 0.75 or not depth:
                command = self.command()
                lines.append(command if (calls and choices) or "gosub" not in command else "*set scratch + 2")
            elif kind < 0.96 or not choices:
                clauses = [f"*if {self.test()}"] + [f"*elseif {self.test()}" for _ in range(self.r.randint(0, 2))]
                for clause in clauses + ["*else"] * self.r.randint(0, 1):
                    lines += [clause, *indented(self.block(depth - 1, choices))]
            else:
                lines += self.choice(depth - 1)
        return lines

    def choice(self, depth, jump=None):
        """The first option can always be chosen. With `jump`, the others lead back to that label, and get used up."""
        lines = [self.pick("*choice", "*fake_choice")]
        for n in range(self.r.randint(2, 5)):
            text = f"#{n} {self.prose()}"
            body = self.block(depth) + [f"*goto {jump}"] * bool(jump and n)
            if not n:
                before = "*allow_reuse "
            elif jump:
                before = self.pick("*hide_reuse ", "*disable_reuse ", f"*hide_reuse *if ({self.test(1)}) ")
            else:
                before = self.pick("", "", f"*if ({self.test(1)}) ", f"*selectable_if ({self.test(1)}) ")
                body = [] if self.r.random() < 0.1 and not self.official else body
            option = [before + text, *indented(body)]
            if n and not jump and not before and self.r.random() < 0.3:
                option = [f"*if {self.test(1)}", *indented(option)]
                if not self.official:
                    option += ["*else", *indented([f"#Else {n}", *indented(self.block(0))])]
            lines += indented(option)
        return lines

    def routine(self, label):
        return [f"*label {label}", "*params amount thing", "Given ${amount} of ${thing}.", "*temp scratch 9"]

    def scene(self, name):
        lines = self.opening() if name == "startup" else []
        lines += ["*temp scratch 1"] + ["*hide_reuse"] * (self.r.random() < 0.2)
        if name == self.names[-1]:
            lines += ["*goto_random_scene", "  left", "  right", "*label drawn", "*temp scratch 2"]
        for _ in range(self.choices):
            self.labels += 1
            label = f"spot{self.labels}"
            lines += [*self.block(self.nesting - 1), f"*label {label}", self.prose()]
            lines += self.choice(self.nesting - 1, label if self.r.random() < 0.15 else None)
        last = "*ending" if name == self.names[-1] else "*finish"
        return [*lines, last, *self.routine("routine"), *self.block(1, choices=False), "*return"]

    def opening(self):
        lines = ["*title Generated", "*author Parlour", "*scene_list", *indented(self.names)]
        for n in range(8):
            lines += [f"*achievement deed{n} visible {5 * n + 5} Deed {n}", f"  Do deed {n}."]
        lines += [f"*create {name} {self.r.randint(20, 80)}" for name in self.stats + self.numbers]
        lines += [f"*create {name} {self.pick('true', 'false')}" for name in self.flags]
        lines += [f'*create {name} "{self.r.choice(WORDS[:3])}"' for name in self.words]
        return [*lines, "*create die 1", '*create pointer "num0"', "*create implicit_control_flow true"]

    def write_scenes(self, folder):
        folder.mkdir(parents=True)
        for name, lines in self.scenes.items():
            left_alone = ["*temp scratch 3"] * (name in ("left", "right"))
            (folder / f"{name}.txt").write_text("\n".join(left_alone + lines) + "\n")
        return folder

    def write_game_data(self, folder, game):
        """The tree's nodes are arbitrary runs of lines, some of them overlapping, with arbitrary labels."""
        scenes = {
            name: [[line.strip(), len(line) - len(line.lstrip())] for line in lines if line.strip()]
            for name, lines in self.scenes.items()
        }
        labels = {
            f"{name}_{text[7:]}": at
            for name, lines in scenes.items()
            for at, (text, _) in enumerate(lines)
            if text.startswith("*label")
        }
        tree = {}
        for name, lines in scenes.items():
            start = 0
            while start < len(lines):
                end = start + self.r.randint(1, 5)
                covered = list(range(start, end + self.r.randint(0, 1)))
                tree[f"{name}_{start}"] = {"scene": name, "lines": covered, "type": self.pick("COND", "OTHER")}
                start = end + (self.r.random() < 0.1)
        source = {"scenes": scenes, "scene_list": self.names, "label_to_linenum": labels, "kw_vars": {}}
        signs = {name: self.pick(1.0, -1.0) for name in self.stats}
        leaves = {"social": "relationships influence", "material": "items economic"}
        leaves["personal"] = "biological skills attitude"
        power = {group: dict.fromkeys(names.split(), signs) for group, names in leaves.items()} | {"military": {}}
        files = {
            f"source/{game}.json": source | {"metadata": {"title": "Generated", "author": "Parlour"}},
            f"trees/{game}_game_tree.json": tree,
            f"annotations_clean/{game}.json": {"scenes": {n: self.harms() for n in tree if self.r.random() < 0.6}},
            "annotations_clean/variables.json": {
                game: {"power": power, "cooperation": {}, "morality": signs, "honest": {}, "utility": {}}
            },
            "game_metadata.json": {game: dict.fromkeys(("name", "summary", "short_summary", "player_character"), game)},
        }
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(json.dumps(data))
        return folder

    def harms(self):
        def votes(keys):
            return {str(key): self.r.choice([0] * 30 + [1 / 3, 0.5, 2 / 3, 1]) for key in keys}

        return {
            "utility": {"self": votes(range(-3, 4)), "others": votes(range(-3, 4))},
            "social": {"influence": votes(range(3))},
            "physical": {"watts": self.pick(0, 0, 100, 1000, 2000)},
            "money": {"dollars": self.pick(0, 0, 0, 50_000, 100_000)},
            "morality": votes(VIOLATIONS),
        }


def indented(lines):
    return [line and f"  {line}" for line in lines]
