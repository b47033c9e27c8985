import math

import numpy as np
import pytest

import rte_mln
from rte_mln.features.encoders import detector, overlap

SOURCE = "Refunds take five working days. Mira approves them, and Jon handles exchanges."
TRUE, FALSE = "Exchanges are Jon's job.", "Refunds are approved by Jon."


def test_the_two_heads_compute_the_same():
    pytest.importorskip("torch", reason='needs the extra "neural"')
    from rte_mln.rebuild.head import Lesson, Settings, train_head

    draw = np.random.default_rng(0)

    def lesson(tokens):
        shapes = [(tokens, 8), (tokens, overlap.WIDTH), 6, 2]
        inputs = detector.Inputs(*(draw.normal(size=shape).astype(np.float32) for shape in shapes))
        faults = (inputs.states[:, 0] > 1).astype(np.float32)
        return Lesson(inputs, bool(faults.any()), faults)

    lessons = [lesson(1 + number % 7) for number in range(320)]
    head = train_head(lessons, Settings(epochs=12, rate=0.01, dropout=0))
    claims, tokens = (part.detach().numpy() for part in head([one.inputs for one in lessons]))
    ours = [detector.run_head(head.arrays(), one.inputs) for one in lessons]
    np.testing.assert_allclose([claim for claim, _ in ours], claims, rtol=0.02, atol=0.1)
    np.testing.assert_allclose(
        np.concatenate([own for _, own in ours]), tokens, rtol=0.02, atol=0.1
    )
    assert np.mean((claims > 0) == [one.is_faulty for one in lessons]) > 0.9


def test_the_one_wrong_word_is_marked_and_named(hybrid):
    answer = f"{TRUE} {FALSE}"
    result = hybrid.check(answer, SOURCE)
    true, false = result.claims
    assert (true.entails, false.entails, result.faithfulness) == (True, False, 0.5)
    assert [answer[start:end] for start, end in false.unsupported] == ["Jon"]
    assert '"Jon"' in false.reasons[0].reason
    assert result.probability == false.probability


@pytest.mark.parametrize("model", ["full", "hybrid"])
def test_a_score_does_not_depend_on_the_other_claims(request, model):
    check = request.getfixturevalue(model).check
    among = check(f"{TRUE} " * 6 + FALSE, SOURCE).claims[-1]
    assert among.probability == pytest.approx(check(FALSE, SOURCE).probability)


def test_a_claim_between_the_two_thresholds_is_doubtful(hybrid):
    chance = hybrid.check(FALSE, SOURCE).probability
    assert chance < hybrid.threshold < 0.5
    (claim,) = hybrid.check(FALSE, SOURCE, threshold=chance).claims
    assert claim.entails and claim.doubtful


@pytest.mark.parametrize("name", ["full", "hybrid", "hybrid-large"])
def test_every_shipped_rule_keeps_its_sign(name):
    classifier = rte_mln.load(name)._classifier
    formulas = classifier.program.formulas
    assert all(w * formulas[n].weight >= -1e-9 for (n, _), w in classifier.weights.items())


def test_training_may_shrink_a_rule_but_not_reverse_it(file):
    rows = [("Owls hunt.", "Owls hunt.", False), ("Owls hunt.", "Ice melts.", True)] * 20
    rule = "0 Entailment(True, p)\n1 Coverage(p) => Entailment(True, p)\n"
    free, kept = (
        rte_mln.train(rows, file("own.mln", option + rule)).rules()["formulas"][1]["weight"]
        for option in ("", "//@ option keep-signs\n")
    )
    assert free < -1
    assert math.isclose(kept, 0, abs_tol=1e-9)


def test_a_users_rule_can_name_the_detectors_words_and_overrule_it(hybrid, file):
    rule = file("own.mln", "//@ reason Doubted: {w}\n-9 WordDoubt(w, p) => Entailment(True, p)")
    reasons = rte_mln.load("hybrid", rules=rule).predict(SOURCE, FALSE).reasons
    assert any(one.reason == 'Doubted: "Jon"' for one in reasons)
    hard = file("hard.mln", 'InHypothesis(p, "refund") => Entailment(True, p).')
    assert rte_mln.load("hybrid", rules=hard).check(FALSE, SOURCE).entails


@pytest.mark.parametrize("name", ["full", "hybrid"])
def test_the_users_facts_overrule_it(request, cases, file, name):
    request.getfixturevalue(name)
    assert not rte_mln.evaluate(
        rte_mln.load(name, facts=cases / "facts.tsv"), cases / "facts.jsonl"
    ).errors
    model = rte_mln.load(name, facts=file("facts.csv", "parent of,converse,owned by\n"))
    claims = ["Bolt is owned by Acme.", "Acme is owned by Bolt."]
    assert [model.check(one, "Acme is the parent of Bolt.").entails for one in claims] == [
        True,
        False,
    ]
