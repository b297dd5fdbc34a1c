"""How far the scores, the confidences and the warnings can be trusted.

    python tests/benchmarks/trust.py methods PROJECT...   auto beside each single method
    python tests/benchmarks/trust.py shuffled PROJECT...  the score with the classes shuffled
    python tests/benchmarks/trust.py confidence PROJECT...
    python tests/benchmarks/trust.py review PROJECT       unseen classes and swapped classes
    python tests/benchmarks/trust.py size PROJECT...      with a column of noise for size

The projects are only read.
"""

import sys
from dataclasses import replace

import numpy as np

from shapedesk.analyses.classification import classify
from shapedesk.analyses.comparing.distances import can_compare
from shapedesk.analyses.evaluation import evaluate
from shapedesk.methods.registry import METHODS, SLOW_METHODS
from shapedesk.project.project import Project


class Relabelled(Project):
    def __init__(self, project, labels, sizes=None):
        super().__init__(project.write_queue)
        self._items = {
            id: item.revised(
                {"label": labels.get(id, item.label), "columns": {"noise": (sizes or {}).get(id, "")}}
            )
            for id, item in project.items.items()
        }

    @property
    def collection(self):
        return replace(self.write_queue.collection, items=self._items)


def labels_of(project):
    return {id: item.label for id, item in project.items.items() if item.label and item.whole}


def methods(project):
    auto = evaluate(project)
    singles = {
        (method, classifier): evaluate(project, method, classifier).f1
        for method in METHODS
        for classifier in ("knn", "kernel")
        if method not in SLOW_METHODS and can_compare(method, auto.plan.examples.items)
    }
    best, plain = max(singles, key=singles.get), singles["srvf-closed", "knn"]
    print(f"auto {auto.f1:.3f} ({auto.ci95[0]:.3f} to {auto.ci95[1]:.3f}), guessing {auto.baseline:.3f}")
    print(f"best single {singles[best]:.3f} {best}; srvf-closed with knn {plain:.3f}")
    print(f"auto's error is {(1 - auto.f1) / (1 - plain):.2f} of that. {auto.chosen}")
    print(", ".join(f"{method} {classifier} {f1:.3f}" for (method, classifier), f1 in singles.items()))


def shuffled(project):
    labels, random = labels_of(project), np.random.default_rng(0)
    shuffles = [
        dict(zip(labels, random.permutation(list(labels.values())).tolist(), strict=True)) for _ in range(20)
    ]
    shares = np.unique(list(labels.values()), return_counts=True)[1] / len(labels)
    for method in ("auto", "srvf-closed"):
        scores = [evaluate(Relabelled(project, each), method, splits=5).f1 for each in shuffles]
        print(f"{method} {np.mean(scores):.3f}, chance {shares @ shares:.3f}")


def confidence(project):
    for method in ("auto", "srvf-closed"):
        found = classify(project, method).reliability
        covered, right = found.confident / found.checked, found.confident_right / max(found.confident, 1)
        print(f"{method}: {covered:.1%} at 0.9 or more, {right:.1%} of those right, Brier {found.brier:.3f}")


def size(project):
    plain, changes = evaluate(project).f1, []
    for random in map(np.random.default_rng, range(3)):
        noisy = Relabelled(project, {}, {id: f"{random.lognormal(3, 0.4):.1f}" for id in project.items})
        changes.append(f"{evaluate(noisy, size_column='noise').f1 - plain:+.4f}")
    print(f"{plain:.3f} without size. Three columns of noise change that by", *changes)


def review(project):
    labels = labels_of(project)
    ids, classes = list(labels), sorted(set(labels.values()))
    figures = []
    for random in map(np.random.default_rng, range(5)):
        unseen = set(random.choice(classes, min(5, len(classes) - 2), replace=False))
        new = [id for id in ids if labels[id] in unseen]
        known = [id for id in ids if labels[id] not in unseen and random.random() < 0.2]
        said = classify(Relabelled(project, dict.fromkeys(new + known))).predictions
        wrong = random.choice(ids, len(ids) // 20, replace=False)
        swapped = Relabelled(
            project, {id: str(random.choice([c for c in classes if c != labels[id]])) for id in wrong}
        )
        first_tenth = (checked := classify(swapped)).doubted(swapped)[: len(ids) // 10]
        listed = checked.disputed(swapped)
        flagged = [np.mean([said[id].nothing_close for id in each]) for each in (new, known)]
        figures.append(
            [
                *flagged,
                np.isin(wrong, first_tenth).mean(),
                np.isin(wrong, listed).mean(),
                np.isin(listed, wrong).mean(),
            ]
        )
    names = (
        "nothing close, unseen classes",
        "nothing close, known classes",
        "swapped, in the first tenth",
        "swapped, look wrong",
        "look wrong, were swapped",
    )
    for name, values in zip(names, np.transpose(figures), strict=True):
        print(f"{name}: {values.mean():.1%} ({values.min():.0%} to {values.max():.0%} over five draws)")


if __name__ == "__main__":
    measure = {each.__name__: each for each in (methods, shuffled, confidence, size, review)}[sys.argv[1]]
    for path in sys.argv[2:]:
        print(f"\n{path}")
        measure(Project.open(path))
