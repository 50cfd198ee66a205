"""Inventing varied `knn` modules, each put together from common idioms. They are never run."""

import ast
import random
import re

# Each `<part>` becomes one of its choices, and each `$name` a name of the author's own.
PARTS = {
    "euclidean_distance(a, b)": [
        "<arrays>\nreturn <root>(<sum of squares>)",
        "<arrays>\n$total = <sum of squares>\nreturn <wrap>(<root>($total))",
        "$total = <zero>\n<each pair>\n    $gap = $p - $q\n    <add> <square>\n"
        "return <root>($total)",
        "<arrays>\n$gap = a - b\nreturn <wrap>(<root>(<dot>))",
    ],
    "manhattan_distance(a, b)": [
        "<arrays>\nreturn <wrap>(<sum>(<abs>(a - b)))",
        "$total = <zero>\n<each pair>\n    <add> <abs>($p - $q)\nreturn <wrap>($total)",
        "<check>\nreturn sum(<abs>($p - $q) for $p, $q in zip(a, b))",
    ],
    "hamming_distance(a, b)": [
        "<arrays>\nreturn int(<sum>(a != b))",
        "$total = 0\n<each pair>\n    if <differ>:\n        <add> 1\nreturn $total",
        "<check>\nreturn len([$p for $p, $q in zip(a, b) if <differ>])",
    ],
    "standardize(X_train, X_test)": ["$mean = <mean>\n$spread = <spread>\n<guard>\n<scale>"],
    "knn_classify(X_train, y_train, x, k, metric)": ["<distances>\n<nearest>\n<vote>"],
    "knn_regress(X_train, y_train, x, k, metric)": ["<distances>\n<nearest>\n<average>"],
    "weighted_knn_classify(X_train, y_train, x, k, metric)": [
        "<distances>\n<nearest>\n<exact>\n<tally>\nfor $i in $near:\n    <weigh>\n<winner>"
    ],
    "voronoi_cells(X_train, points)": [
        "$cells = []\nfor x in points:\n    $cells.append(<closest>)\nreturn <array>($cells)",
        "return <array>([<closest> for x in points])",
    ],
    "arrays": ["<check>", "a, b = <array>(a), <array>(b)", "a = <array>(a)\nb = <array>(b)"],
    "check": ["", "", "assert len(a) == len(b)", "if len(a) != len(b):\n    raise ValueError()"],
    "array": ["np.array", "np.asarray"],
    "root": ["np.sqrt", "math.sqrt"],
    "wrap": ["float", ""],
    "sum": ["np.sum", "sum"],
    "abs": ["abs", "np.abs", "np.absolute"],
    "zero": ["0", "0.0"],
    "add": ["$total +=", "$total = $total +"],
    "square": ["$gap ** 2", "$gap * $gap", "pow($gap, 2)"],
    "dot": ["$gap @ $gap", "np.dot($gap, $gap)", "$gap.dot($gap)", "(<square>).sum()"],
    "differ": ["$p != $q", "not $p == $q"],
    "sum of squares": ["<sum>((a - b) ** 2)", "np.square(a - b).sum()", "<sum>((a - b) * (a - b))"],
    "each pair": [
        "for $p, $q in zip(a, b):",
        "for $i in range(len(a)):\n    $p, $q = a[$i], b[$i]",
        "for $i, $p in enumerate(a):\n    $q = b[$i]",
    ],
    "mean": ["X_train.mean(axis=0)", "np.mean(X_train, axis=0)", "X_train.sum(0) / len(X_train)"],
    "spread": ["X_train.std(axis=0)", "np.std(X_train, 0)", "np.sqrt(np.var(X_train, axis=0))"],
    "guard": [
        "$spread[$spread == <zero>] = 1",
        "$spread = np.where($spread == <zero>, 1, $spread)",
        "for $i in range(len($spread)):\n    if $spread[$i] == <zero>:\n        $spread[$i] = 1",
    ],
    "scale": [
        "return (X_train - $mean) / $spread, (X_test - $mean) / $spread",
        "$p = (X_train - $mean) / $spread\n$q = (X_test - $mean) / $spread\nreturn $p, $q",
        "return tuple(($p - $mean) / $spread for $p in (X_train, X_test))",
    ],
    "measure": ["METRICS[metric]", "globals()[metric + '_distance']", "get_metric(metric)"],
    "between": ["($row, x)", "(x, $row)"],
    "distances": [
        "$far = [<measure><between> for $row in X_train]",
        "$f = <measure>\n$far = <array>([$f<between> for $row in X_train])",
        "$far = []\nfor $row in X_train:\n    $far.append(<measure><between>)",
        "$far = np.zeros(<rows>)\nfor $i in range(<rows>):\n"
        "    $far[$i] = <measure>(X_train[$i], x)",
    ],
    "rows": ["len(X_train)", "X_train.shape[0]"],
    "nearest": [
        "$near = np.argsort($far)[:k]",
        "$order = np.argsort($far, kind='stable')\n$near = $order[0:k]",
        "$near = sorted(range(<rows>), key=lambda $i: $far[$i])[:k]",
        "$near = [$i for $p, $i in sorted(zip($far, range(<rows>)))[:k]]",
    ],
    "labels": ["y_train[$near]", "[y_train[$i] for $i in $near]", "<array>(y_train)[$near]"],
    "tally": [
        "$votes = defaultdict(float)",
        "$votes = Counter()",
        "$votes = dict.fromkeys(y_train, 0)",
    ],
    "winner": [
        "return max($votes, key=$votes.get)",
        "return max($votes.items(), key=lambda $p: $p[1])[0]",
        "return sorted($votes, key=lambda $p: -$votes[$p])[0]",
    ],
    "vote": [
        "return Counter(<labels>).most_common(1)[0][0]",
        "$p, $q = np.unique(<labels>, return_counts=True)\nreturn $p[np.argmax($q)]",
        "<tally>\nfor $p in <labels>:\n    $votes[$p] += 1\n<winner>",
    ],
    "average": ["return <wrap>(np.mean(<labels>))", "$total = <sum>(<labels>)\nreturn $total / k"],
    "exact": [
        "$same = [y_train[$i] for $i in $near if $far[$i] == <zero>]\n"
        "if $same:\n    return mode($same)",
        "if min($far) == <zero>:\n    return knn_classify(X_train, y_train, x, 1, metric)",
    ],
    "weigh": [
        "$votes[y_train[$i]] += 1 / $far[$i]",
        "$p = y_train[$i]\n    $votes[$p] = $votes[$p] + 1.0 / $far[$i]",
    ],
    "closest": [
        "np.argmin([euclidean_distance<between> for $row in X_train])",
        "np.linalg.norm(X_train - x, axis=1).argmin()",
        "min(range(<rows>), key=lambda $i: euclidean_distance(X_train[$i], x))",
    ],
}


def invent(rng: random.Random) -> str:
    """Return a module in which `$name` stands for each local variable."""

    def expand(part: str) -> str:
        return re.sub(r"<([a-z ]+)>", lambda found: expand(found[1]), rng.choice(PARTS[part]))

    signatures = [part for part in PARTS if "(" in part]
    return "\n\n".join(f"def {s}:\n" + re.sub(r"(?m)^", "    ", expand(s)) for s in signatures)


def hand_in(module: str, rng: random.Random) -> str:
    """Return the module with new variable names, in a new order, with a docstring or none."""
    names = {name: f"v{rng.randrange(10**6)}" for name in re.findall(r"\$\w+", module)}
    tree = ast.parse(re.sub(r"\$\w+", lambda found: names[found[0]], module))
    rng.shuffle(tree.body)
    for function in tree.body:
        if isinstance(function, ast.FunctionDef) and rng.random() < 0.5:
            function.body.insert(0, ast.Expr(ast.Constant(f"Note {rng.random()}.")))
    return "import numpy as np\n\n" + ast.unparse(tree) + "\n"
