"""A plain, slow matcher: each relation is a test on two nodes, worded as the manual words it.

A random pattern is made together with its meaning, so nothing here goes through srcy's parser.
A meaning takes a node and the bindings so far, and yields each way to extend them.
"""

import re
from dataclasses import dataclass, field

from srcy import Sentence, Tree
from srcy.grammar.head_rules import HeadRules


@dataclass(eq=False)
class Node:
    label: str
    start: int
    end: int
    up: "Node | None" = None
    kids: list = field(default_factory=list)
    deprel: str = ""


def base(label):
    return label.split("-")[0]


def chain(a, b, link):
    """The nodes between a and its descendant b, if each parent and child on the way have `link`."""
    path = []
    while b.up and link(b.up, b):
        if b.up is a:
            return path
        path.append(b := b.up)
    return None


def under(link=lambda a, b: True):
    return lambda a, b: chain(a, b, link) is not None


def nth(n):
    return lambda a, b: b.up is a and abs(n) <= len(a.kids) and a.kids[n - (n > 0)] is b


def only(a, b):
    return a.kids == [b]


def head(a, b):
    labels = [base(kid.label) for kid in a.kids]
    return b.up is a and a.kids[HeadRules.load("english").head_child(base(a.label), labels)] is b


def sisters(a, b):
    return a is not b and a.up is not None and a.up is b.up


def flipped(relation):
    return lambda a, b: relation(b, a)


DOWN = {"": lambda a, b: b.up is a, ",": nth(1), "-": nth(-1), "`": nth(-1), ":": only, "#": head}
TREGEX = {
    **{f"<{sign}": link for sign, link in DOWN.items()},
    **{f">{sign}": flipped(link) for sign, link in DOWN.items()},
    **{f"<<{sign}": under(link) for sign, link in DOWN.items()},
    **{f">>{sign}": flipped(under(link)) for sign, link in DOWN.items()},
    **{f"<{n}": nth(n) for n in (2, -2)},
    **{f">{n}": flipped(nth(n)) for n in (2, -2)},
    "<<<": lambda a, b: under()(a, b) and not b.kids,
    "<<<2": lambda a, b: under()(a, b) and not b.kids and b.start == a.start + 1,
    "<<<-1": lambda a, b: under()(a, b) and not b.kids and b.end == a.end,
    "$": sisters,
    **dict.fromkeys(["$+", "$."], lambda a, b: sisters(a, b) and a.end == b.start),
    **dict.fromkeys(["$-", "$,"], lambda a, b: sisters(a, b) and b.end == a.start),
    **dict.fromkeys(["$++", "$.."], lambda a, b: sisters(a, b) and a.end <= b.start),
    **dict.fromkeys(["$--", "$,,"], lambda a, b: sisters(a, b) and b.end <= a.start),
    ".": lambda a, b: a.end == b.start,
    ",": lambda a, b: b.end == a.start,
    "..": lambda a, b: a.end <= b.start,
    ",,": lambda a, b: b.end <= a.start,
    "==": lambda a, b: a is b,
    "<=": lambda a, b: a is b or b.up is a,
    ":": lambda a, b: True,
}
SEMGREX_ORDER = {
    "==": lambda a, b: a is b,
    ".": TREGEX["."],
    "..": TREGEX[".."],
    "-": TREGEX[","],
    "--": TREGEX[",,"],
    **{symbol: TREGEX[symbol] for symbol in ("$+", "$-", "$++", "$--")},
}


def check(test):
    return lambda node, bound: [bound] if test(node, bound) else []


def bind(name, value):
    def meaning(node, bound):
        if bound.get(name, value(node)) == value(node):
            yield {**bound, name: value(node)}

    return meaning


def both(*meanings):
    def meaning(node, bound):
        found = [bound]
        for part in meanings:
            found = [new for old in found for new in part(node, old)]
            found = list({frozenset(one.items()): one for one in found}.values())
        return found

    return meaning


class Patterns:
    """Makes one random pattern about `nodes`."""

    def __init__(self, random, nodes):
        self.random, self.nodes = random, nodes
        self.known, self.count, self.negated = [], 0, False

    def chance(self, probability):
        return self.random.random() < probability

    def new_name(self):
        self.count += 1
        self.known.append(f"n{self.count}")
        return self.known[-1]

    def node(self, depth):
        text, meaning = self.description()
        for _ in range(self.random.choice([0, 1, 1, 2]) if depth else 0):
            more, part = self.condition(depth)
            text, meaning = f"{text} {more}", both(meaning, part)
        return text, meaning

    def condition(self, depth, modifiers=True):
        kind = self.random.choice(["relation"] * 6 + ["|", "&"] + ["!", "!", "?"] * modifiers)
        if kind == "relation":
            return self.relation(depth)
        if kind in "|&":
            before = list(self.known)
            left, a = self.condition(depth - 1 or 1)
            hidden = self.known[len(before) :] if kind == "|" else []
            self.known = [name for name in self.known if name not in hidden]
            right, b = self.condition(depth - 1 or 1)
            self.known += hidden
            either = lambda node, bound: [*a(node, bound), *b(node, bound)]  # noqa: E731
            return f"[{left} {kind} {right}]", either if kind == "|" else both(a, b)
        outer, self.negated = self.negated, self.negated or kind == "!"
        text, part = self.condition(depth, modifiers=False)
        self.negated = outer
        if kind == "!":
            return f"!{text}", check(lambda node, bound: not list(part(node, bound)))
        return f"?{text}", lambda node, bound: list(part(node, bound)) or [bound]

    def relation(self, depth):
        symbol, related = self.symbol()
        text, target = self.node(depth - 1)

        def meaning(a, bound):
            return [new for b in self.nodes if related(a, b) for new in target(b, bound)]

        return f"{symbol} ({text})", meaning


class Tregexes(Patterns):
    def labels(self):
        text, test = self.random.choice(
            [
                ("__", lambda label: True),
                ("__", lambda label: True),
                ("NP", lambda label: label == "NP"),
                ("@NP|VP", lambda label: base(label) in ("NP", "VP")),
                ("/N/", lambda label: "N" in label),
                ("@/P$/|a", lambda label: label == "a" or base(label).endswith("P")),
                ("!NN", lambda label: label != "NN"),
                ("!@S|ROOT", lambda label: base(label) not in ("S", "TOP")),
            ]
        )
        return text, lambda node: test(node.label)

    def description(self):
        if self.known and self.chance(0.25):
            name = self.random.choice(self.known)
            if self.chance(0.5):
                return f"={name}", check(lambda node, bound: bound.get(name) is node)
            return f"~{name}", check(
                lambda n, bound: name in bound and bound[name].label == n.label
            )
        if self.chance(0.15):
            text, meaning = "/^(.)/#1%v", bind("%v", lambda node: node.label[0])
        else:
            text, test = self.labels()
            meaning = check(lambda node, bound: test(node))
        if not self.negated and self.count < 3 and self.chance(0.35):
            name = self.new_name()
            return f"{text}={name}", both(meaning, bind(name, lambda node: node))
        return text, meaning

    def symbol(self):
        if self.chance(0.8):
            return self.random.choice(list(TREGEX.items()))
        sign, (text, test) = self.random.choice("<>.,"), self.labels()

        def related(a, b):
            reached, todo = set(), [a]
            for node in todo:
                new = [n for n in self.nodes if n not in reached and TREGEX[sign](node, n)]
                reached.update(new)
                todo += filter(test, new)
            return b in reached

        return f"{sign}+({text})", related


class Semgrexes(Patterns):
    def description(self):
        text, test = self.random.choice(
            [
                ("{}", lambda node: True),
                ("{}", lambda node: True),
                ("{$}", lambda node: node.up is None),
                ("{word:a}", lambda node: node.label == "a"),
                ("{word:/a|b/}", lambda node: node.label in ("a", "b")),
                ("{form!:ab;deprel:x}", lambda node: node.label != "ab" and node.deprel == "x"),
                ("!{word:a;deprel:y}", lambda node: (node.label, node.deprel) != ("a", "y")),
                ("[{idx:2} | {word:b}]", lambda node: node.end == 2 or node.label == "b"),
            ]
        )
        meaning = check(lambda node, bound: test(node))
        if self.chance(0.1):
            text, meaning = "{word:/(.).*/#1%v}", bind("%v", lambda node: node.label[0])
        if self.known and self.chance(0.2):
            name = self.random.choice(self.known)
            if text.startswith("!"):
                return f"!{{}}={name}", check(lambda node, bound: bound.get(name) is not node)
        elif not self.negated and self.count < 3 and self.chance(0.35):
            name = self.new_name()
        else:
            return text, meaning
        return f"{text}={name}", both(meaning, bind(name, lambda node: node))

    def symbol(self):
        if self.chance(0.3):
            return self.random.choice(list(SEMGREX_ORDER.items()))
        text, wanted = self.random.choice([("", ".*"), ("%", ".*"), ("x", "x"), ("/x.*/", "x.*")])
        symbol, fewest, most = self.random.choice(
            [(symbol, 1, 1) for symbol in ("<", ">", "<>", "<++", "<--", ">++", ">--")]
            + [(f"{n}{sign}", *span) for n, span in DISTANCES.items() for sign in ("<<", ">>")]
        )

        def governs(a, b, last_arc):
            path = chain(a, b, lambda *_: True)
            return (
                path is not None
                and fewest <= len(path) + 1 <= most
                and re.fullmatch(wanted, [b, *path][last_arc].deprel)
            )

        def related(a, b):
            side = {"++": a.start < b.start, "--": a.start > b.start}.get(symbol[-2:], True)
            down, up = ">" in symbol and governs(a, b, 0), "<" in symbol and governs(b, a, -1)
            return side and (down or up)

        return symbol + text, related


DISTANCES = {"": (1, 99), "2": (2, 2), "1,2": (1, 2), "2,3": (2, 3), "1,1": (1, 1)}


def random_tree(random):
    """A sentence, and its nodes in pre-order."""
    nodes, words = [Node("TOP", 0, 0)], []

    def grow(up, depth):
        start, is_tag = len(words), depth == 0 or random.random() < 0.35
        label = random.choice(["NN", "VB", "DT"] if is_tag else ["NP", "NP-SBJ", "VP", "S"])
        node = Node(label, start, start + 1, up)
        nodes.append(node)
        up.kids.append(node)
        if is_tag:
            words.append(random.choice(["a", "b"]))
            node.kids.append(Node(words[-1], start, start + 1, node))
            nodes.append(node.kids[0])
            return Tree(label, (), start, start + 1, words[-1])
        children = tuple(grow(node, depth - 1) for _ in range(random.randint(1, 3)))
        node.end = len(words)
        return Tree(label, children, start, node.end)

    tree = grow(nodes[0], 3)
    nodes[0].end = len(words)
    return Sentence(words, tree=tree), nodes


def random_dependencies(random):
    nodes = [Node(random.choice(["a", "b", "ab"]), i, i + 1) for i in range(random.randint(1, 8))]
    order = random.sample(nodes, len(nodes))
    for index, node in enumerate(order):
        node.deprel = random.choice(["x", "y", "x:y"])
        node.up = random.choice(order[:index]) if index and random.random() < 0.95 else None
    heads = [node.up.end if node.up else 0 for node in nodes]
    deprels = [node.deprel for node in nodes]
    return Sentence([node.label for node in nodes], heads=heads, deprels=deprels), nodes
