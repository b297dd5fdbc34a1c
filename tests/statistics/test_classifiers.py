from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge as ReferenceRidge
from sklearn.metrics import f1_score
from sklearn.neighbors import KNeighborsClassifier

from shapedesk.core.progress import QUIET
from shapedesk.statistics.kernel import Kernel, KernelRidge
from shapedesk.statistics.knn import winners_for_each_k
from shapedesk.statistics.neighbourhoods import Neighbourhood, divided
from shapedesk.statistics.neighbours import NOBODY, Neighbours
from shapedesk.statistics.novelty import Novelty
from shapedesk.statistics.ridge import fit_ridge
from shapedesk.statistics.sample import Sample
from shapedesk.statistics.splits import stratified_splits
from shapedesk.statistics.validation import beats_guessing, doubts, leave_one_out, run_trials
from tests.clouds import between, cloud, kernel_learner, knn_learner

both = pytest.mark.parametrize("learner_of", [knn_learner, kernel_learner])


def mean_f1(sample, learner, splits=10):
    return np.mean(
        [each.f1 for each in run_trials(sample, learner, stratified_splits(sample, splits, 0), False, QUIET)]
    )


def nearest_breaks_ties(distances):
    return np.ones(distances.shape) + 0.01 * 0.5 ** np.arange(distances.shape[1])


def reference_knn(matrix, codes, split, k):
    model = KNeighborsClassifier(k, metric="precomputed", weights=nearest_breaks_ties)
    model.fit(matrix[np.ix_(split.train, split.train)], codes[split.train])
    return model.predict(matrix[np.ix_(split.test, split.train)])


@pytest.mark.parametrize("optimistic", [False, True])
def test_knn_equals_scikit_learns_on_the_same_splits(optimistic):
    points, labels = cloud([30, 20, 12, 9])
    sample, matrix = Sample.of(labels), between(points)
    splits = stratified_splits(sample, 5, seed=0)
    trials = run_trials(sample, knn_learner(sample, only=matrix), splits, optimistic, QUIET)
    for split, trial in zip(splits, trials, strict=True):
        assert (trial.predicted == reference_knn(matrix, sample.labels, split, trial.choice.k)).all()
        ks = range(3, 13) if optimistic else [trial.choice.k]
        said = [reference_knn(matrix, sample.labels, split, k) for k in ks]
        assert trial.f1 == pytest.approx(
            max(f1_score(sample.labels[split.test], s, average="weighted") for s in said)
        )


def test_a_tie_goes_to_the_class_with_the_nearest_voter():
    voters = np.array([[2, 1, 0, 0, 1], [1, 0, NOBODY, NOBODY, NOBODY]])
    assert winners_for_each_k(voters).T.tolist() == [[2, 2, 2, 0, 1], [1] * 5]


def test_views_are_listed_once_and_barred_pairs_never():
    distances, specimens = np.array([[0.0, 3, 1, 1, 2]]), np.array([0, 1, 1, 1, 2])
    found = Neighbours.of(distances, specimens, barred=distances == 0)
    assert found.index.tolist() == [[2, 4, NOBODY, NOBODY, NOBODY]]
    assert found.among(np.arange(5) > 2, 2).index.tolist() == [[4, NOBODY]]


@pytest.fixture
def regression():
    random = np.random.default_rng(0)
    kernel = np.exp(-between(random.normal(size=(60, 3))).astype(float))
    return kernel, random.normal(size=(60, 2)), random.uniform(0.3, 1, 60), random.integers(25, size=60)


def test_the_closed_form_equals_refitting_without_each_group(regression):
    kernel, targets, weights, blocks = regression
    coefficients, held_out = fit_ridge(kernel, targets, 0.1 / weights, blocks)
    reference = ReferenceRidge(alpha=0.1, kernel="precomputed")
    assert coefficients == pytest.approx(reference.fit(kernel, targets, weights).dual_coef_)
    for out in blocks[:8, None] == blocks:
        reference.fit(kernel[~out][:, ~out], targets[~out], weights[~out])
        assert held_out[out] == pytest.approx(reference.predict(kernel[out][:, ~out]))


def in_neighbourhoods(distances, vectors, size):
    return [
        Neighbourhood(members, is_core, {name: each[members][:, members] for name, each in distances.items()})
        for members, is_core in divided(vectors, size)
    ]


def with_further(sample, main, further, has, size=1000):
    matrix = between(further)
    matrix[~has], matrix[:, ~has] = np.nan, np.nan
    neighbourhoods = in_neighbourhoods({"main": between(main), "further": matrix}, main, size)
    return partial(KernelRidge, sample, neighbourhoods, further=[Kernel(("further",))])


@pytest.mark.parametrize("size", [1000, 150])
def test_a_further_description_helps_those_that_have_it_and_costs_the_rest_nothing(size):
    (points, labels), (telling, _) = cloud([60] * 4, spread=1.2), cloud([60] * 4, spread=0.2, seed=1)
    sample, has = Sample.of(labels), np.arange(240) % 3 > 0
    _, both = leave_one_out(sample, with_further(sample, points, telling, has, size), 5, QUIET)
    _, alone = leave_one_out(sample, with_further(sample, points, telling, has & False, size), 5, QUIET)
    assert (
        (both.predicted == sample.labels)[has].mean() > 0.97 > (alone.predicted == sample.labels).mean() + 0.1
    )
    assert both.probabilities[~has] == pytest.approx(alone.probabilities[~has])


def test_a_class_whose_members_lack_a_description_can_still_be_given_to_one_that_has_it():
    (points, labels), (telling, _) = cloud([40] * 3, spread=1.2), cloud([40] * 3, spread=0.2, seed=1)
    points[80:] += 9
    sample, has = Sample.of(labels), (np.arange(120) < 80) | (np.arange(120) >= 110)
    model = with_further(sample, points, telling, has)(np.arange(110))
    assert (choice := model.choose()).shares["further"] > 0.3
    assert (model.predict(choice, np.arange(110, 120)) == 2).all()


def test_a_description_that_is_noise_seldom_gets_any_weight():
    points, labels = cloud([20] * 4, spread=0.8)
    sample, everyone = Sample.of(labels), np.ones(80, bool)
    learners = [with_further(sample, points, cloud([80], seed=seed)[0], everyone) for seed in range(1, 21)]
    assert sum(learner(np.arange(80)).choose().shares["further"] > 0 for learner in learners) <= 3


@both
def test_pooled_views_are_right_more_often_than_single_ones(learner_of):
    points, labels = cloud([120] * 3, spread=1.3)
    single, pooled = Sample.of(labels, blocks=np.arange(360) // 4), Sample.of(labels, np.arange(360) // 4)
    scores = [mean_f1(sample, learner_of(sample, only=between(points))) for sample in (single, pooled)]
    assert scores[1] > scores[0] + 0.08
    _, said = leave_one_out(pooled, learner_of(pooled, only=between(points)), 3, QUIET)
    assert (np.ptp(said.probabilities.reshape(90, 4, 3), axis=1) == 0).all()


def test_guessing_seldom_passes_for_skill():
    random = np.random.default_rng(0)
    draws = random.choice(3, (500, 2, 60), p=[0.7, 0.2, 0.1])
    assert np.mean([beats_guessing(*draw) for draw in draws]) < 0.02
    true = np.arange(60) % 3
    assert beats_guessing(true, np.where(np.arange(60) < 30, true, 0)) and not beats_guessing(true, true * 0)


@pytest.mark.parametrize("spread", [0, 1])
def test_every_object_is_in_the_core_of_one_neighbourhood(spread):
    neighbourhoods = divided(spread * cloud([100] * 5)[0], 60)
    assert sorted(np.concatenate([members[is_core] for members, is_core in neighbourhoods])) == list(
        range(500)
    )
    assert {len(set(members)) for members, _ in neighbourhoods} == {60}


def test_neighbourhoods_lose_little():
    points, labels = cloud([12] * 50, spread=0.45, dimensions=6)
    sample, distances = Sample.of(labels), {"only": between(points)}
    learner = partial(KernelRidge, sample, in_neighbourhoods(distances, points, 150))
    assert mean_f1(sample, learner) == pytest.approx(
        mean_f1(sample, kernel_learner(sample, **distances)), abs=0.02
    )
    train, test = stratified_splits(sample, 1, seed=0)[0]
    choice = (model := learner(train)).choose()
    as_new = model.predict_proba(choice, {"only": distances["only"][test]}).predicted
    assert (as_new == model.predict(choice, test)).all()


@pytest.mark.parametrize("negative", [0.0499, 0.0999, 0.7999])
def test_a_kernel_that_nearly_cancels_the_ridge_does_not_blow_the_fit_up(negative):
    axes = np.linalg.qr(np.random.default_rng(0).normal(size=(50, 50)))[0]
    kernel = axes * np.r_[-negative, np.linspace(0.1, 3, 49)] @ axes.T
    coefficients, _ = fit_ridge(kernel, axes[:, :1].copy(), np.full(50, 0.05), np.arange(50))
    assert np.linalg.norm(coefficients) < 1.5 / 0.05


def test_an_indefinite_kernel_still_classifies():
    points, labels = cloud([30] * 3, spread=0.3)
    noise = np.random.default_rng(0).uniform(0.2, 1, (90, 90))
    matrix, sample = between(points) * (noise + noise.T), Sample.of(labels)
    assert np.linalg.eigvalsh(np.exp(-((matrix / matrix.mean()) ** 2))).min() < -0.5
    assert mean_f1(sample, kernel_learner(sample, only=matrix)) > 0.9


@both
def test_the_telling_method_is_found_among_useless_ones(learner_of):
    points, labels = cloud([25] * 4, spread=0.4)
    noise = {f"noise {seed}": between(cloud([100], seed=seed)[0]) for seed in (1, 2, 3)}
    sample = Sample.of(labels)
    mixed = learner_of(sample, **noise, telling=between(points))
    assert mixed(np.arange(100)).choose().shares["telling"] > 0.5
    assert mean_f1(sample, mixed) > mean_f1(sample, learner_of(sample, telling=between(points))) - 0.03


@both
def test_the_test_part_has_no_say_in_what_is_chosen(learner_of):
    points, labels = cloud([20] * 3)
    sample = Sample.of(labels)
    train, test = stratified_splits(sample, 1, seed=0)[0]
    codes, moved = sample.labels.copy(), points.copy()
    codes[test], moved[test[1:]] = 0, 50 + points[test[1:]]
    first = learner_of(sample, only=between(points))(train)
    second = learner_of(replace(sample, labels=codes), only=between(moved))(train)
    assert first.choose().weights == pytest.approx(second.choose().weights)
    assert first.predict(first.choose(), test[:1]) == second.predict(second.choose(), test[:1])


@both
def test_a_blocks_classes_have_no_say_in_its_own_predictions(learner_of):
    points, labels = cloud([15] * 3)
    sample = Sample.of(labels, blocks=np.arange(45) // 3)
    matrices = {"all": between(points), "some": between(points[:, :2])}
    relabelled = replace(sample, labels=np.where(sample.blocks == 0, 2, sample.labels))
    before, after = (
        leave_one_out(each, learner_of(each, **matrices), 10, QUIET)[1] for each in (sample, relabelled)
    )
    assert before.probabilities[:3] == pytest.approx(after.probabilities[:3], abs=1e-4)
    assert before.probabilities[3:] != pytest.approx(after.probabilities[3:], abs=1e-2)


@both
def test_shuffled_classes_score_no_better_than_chance(learner_of):
    points, labels = cloud([40, 25, 15])
    matrices, random = {"all": between(points), "some": between(points[:, :2])}, np.random.default_rng(0)
    samples = [Sample.of(random.permutation(labels).tolist()) for _ in range(20)]
    score = np.mean([mean_f1(sample, learner_of(sample, **matrices), splits=3) for sample in samples])
    assert score < (40**2 + 25**2 + 15**2) / 80**2 + 0.03


@both
def test_copies_count_as_one(learner_of):
    points, labels = cloud([12] * 3)
    rows = np.r_[np.arange(36), [0] * 6, [20] * 3]
    plain, copied = Sample.of(labels), Sample.of([labels[row] for row in rows], specimens=rows)
    said = []
    for sample, cloud_points in ((plain, points), (copied, points[rows])):
        model = learner_of(sample, only=between(cloud_points))(np.arange(len(sample)))
        said.append(model.held_out(model.choose()).probabilities[:36])
    assert said[0] == pytest.approx(said[1], abs=0.02)


@both
def test_confidence_is_calibrated(learner_of):
    points, labels = cloud([150] * 4, spread=0.9)
    sample = Sample.of(labels)
    _, said = leave_one_out(sample, learner_of(sample, only=between(points)), 3, QUIET)
    right, sure = said.predicted == sample.labels, said.confidence >= 0.9
    assert sure.sum() > 50 and right[sure].mean() >= 0.9
    assert said.confidence.mean() == pytest.approx(right.mean(), abs=0.04)
    assert right[~sure].mean() == pytest.approx(said.confidence[~sure].mean(), abs=0.05)


@both
@pytest.mark.parametrize("sizes", [[1, 1], [2, 1], [2, 2], [3] * 100])
def test_tiny_classes(learner_of, sizes):
    points, labels = cloud(sizes, spread=0.01)
    sample = Sample.of(labels)
    model, said = leave_one_out(sample, learner_of(sample, only=between(points)), 3, QUIET)
    assert said.probabilities.sum(axis=1) == pytest.approx(1)
    new = model.predict_proba(model.choose(), {"only": between(points + 0.001, points)})
    assert (new.predicted == sample.labels).mean() > 0.98
    assert len(sample) > 4 or new.confidence.max() < 0.95


def test_swapped_classes_are_the_most_doubted():
    points, labels = cloud([20] * 5, spread=0.2)
    labels[3], labels[50] = labels[50], labels[3]
    sample = Sample.of(labels)
    _, said = leave_one_out(sample, kernel_learner(sample, only=between(points)), 5, QUIET)
    assert set(np.argsort(-doubts(sample.labels, said.probabilities))[:2]) == {3, 50}


def test_an_unseen_class_has_nothing_close():
    points, labels = cloud([40] * 5, spread=0.2, dimensions=8)
    known, sample = points[:160:2], Sample.of(labels[:160:2])
    novelty = Novelty.of(
        Neighbours.of(between(known), sample.specimens, np.eye(80, dtype=bool)), sample.labels
    )
    strange = novelty.strangeness(Neighbours.of(between(points[1::2], known), sample.specimens)) > 1
    assert strange[80:].mean() >= 0.9 and strange[:80].mean() < 0.1


def test_a_small_class_is_not_lost_to_a_large_neighbour():
    rng = np.random.default_rng(0)
    names = ["common"] * 90 + ["rare"] * 204 + ["far"] * 30
    points = rng.normal(size=(len(names), 12))
    points[90:294, 0] += 4.5
    points[294:, 1] += 12
    sample, train, test = Sample.of(names), np.r_[:94, 294:324], np.arange(94, 294)
    model = kernel_learner(sample, all=between(points))(train)
    choice = model.choose()
    right = [
        (model.predict(each, test) == sample.labels[test]).mean()
        for each in (replace(choice, gains=1.0), choice)
    ]
    assert right[1] > right[0] + 0.05
