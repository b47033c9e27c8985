import json
import re

import numpy as np
import pytest

import rte_mln
from rte_mln.features.encoders import backends
from rte_mln.features.encoders.checkpoints import DEFAULT_ENCODER, name_and_revision

TEXT = "The striker scored twice before half-time."
CLAIM = "A player got two goals."


@pytest.fixture(scope="module")
def shipped(hybrid):
    return backends.load_encoder(DEFAULT_ENCODER)


@pytest.fixture(scope="module")
def transformers(hybrid):
    return pytest.importorskip("transformers", reason='needs the extra "neural"')


@pytest.fixture(scope="module")
def reference(transformers):
    """The log-odds and the claim's states at layer 8, by transformers alone."""
    name, revision = name_and_revision(DEFAULT_ENCODER)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        name, revision=revision, dtype="float32"
    ).requires_grad_(False)

    def read(text, claim):
        inputs = tokenizer(text, claim, return_tensors="pt")
        output = model(**inputs, output_hidden_states=True)
        entails, neutral, contradicts = output.logits[0].tolist()
        rows = [n for n, side in enumerate(inputs.sequence_ids()) if side == 1]
        return [entails - neutral, contradicts - neutral], output.hidden_states[8][0, rows].numpy()

    return read


def test_hybrid_follows_the_encoder_where_words_alone_fail(hybrid, full):
    assert hybrid.predict(TEXT, CLAIM).entails > full.predict(TEXT, CLAIM).entails
    assert hybrid.predict(TEXT, "Nobody scored at all.").label == "contradiction"


@pytest.mark.parametrize("backend", backends.BACKENDS)
@pytest.mark.parametrize("matches", [0, 5, 25, 50])
def test_float32_equals_transformers(reference, backend, matches):
    """From 11 tokens to 511, where distances share their buckets."""
    text = "Goal." + "".join(
        f" In match {n} the striker hit the post twice." for n in range(matches)
    )
    odds, states = reference(text, CLAIM)
    encoder = backends.BACKENDS[backend].load(DEFAULT_ENCODER, "float32")
    (reading,) = encoder.read([(text, CLAIM)], layers=[8])
    assert list(reading[:2]) == pytest.approx(odds, abs=0.001)
    np.testing.assert_allclose(reading.states[0], states, atol=0.001)
    assert "".join(CLAIM[start:end] for start, end in reading.offsets) == CLAIM


def test_eight_bits_stay_close(shipped, reference, pairs):
    sides = [(pair.text, pair.hypothesis) for pair in rte_mln.read_pairs(pairs)]
    errors = [
        np.subtract(reading[:2], reference(*pair)[0])
        for pair, reading in zip(sides, shipped.read(sides), strict=True)
    ]
    assert np.abs(errors).mean() < 0.15


def test_a_score_does_not_depend_on_its_batch(shipped):
    together = shipped.read([(TEXT * 5, "It rained."), (TEXT, CLAIM)])
    assert together[1] == shipped.read([(TEXT, CLAIM)])[0]


def test_the_end_of_a_long_text_is_read(shipped):
    (reading,) = shipped.read([("It was a mild day. " * 100 + TEXT, "The striker scored.")])
    assert reading.entails > 0
    with pytest.raises(rte_mln.InputError, match="too long for the encoder"):
        shipped.read([(TEXT, "word " * 600)])


def test_only_another_architecture_needs_the_extra(hybrid, cli, monkeypatch, samples):
    monkeypatch.setattr(backends, "find_spec", lambda _: None)
    checked = cli("check", samples / "answer.md", "-s", samples / "report.txt", "--json")
    assert checked["model"] == "hybrid"
    other = ("--model", "hybrid", "--encoder", "FacebookAI/roberta-large-mnli")
    assert "[neural]" in cli("query", TEXT, TEXT, *other, status=1)


def test_a_missing_encoder_is_named_with_its_remedy(spawn, tmp_path):
    empty = {"RTE_MLN_CACHE": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "RTE_MLN_OFFLINE": "1"}
    with spawn("resources", "fetch", "encoder", **empty) as process:
        _, errors = process.communicate()
    assert process.returncode == 1
    assert DEFAULT_ENCODER in errors and "resources fetch encoder" in errors
    assert not list((tmp_path / "partial").iterdir())


@pytest.fixture
def roberta(transformers, tmp_path):
    """Save a tiny, untrained RoBERTa, with or without a head."""
    name, revision = name_and_revision(DEFAULT_ENCODER)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)

    def save(kind):
        config = transformers.RobertaConfig(
            vocab_size=len(tokenizer),
            hidden_size=4,
            num_hidden_layers=1,
            num_attention_heads=1,
            intermediate_size=4,
            max_position_embeddings=514,
            id2label={0: "entailment", 1: "not_entailment"},
        )
        getattr(transformers, kind)(config).save_pretrained(tmp_path)
        tokenizer.save_pretrained(tmp_path)
        settings = tmp_path / "tokenizer_config.json"
        settings.write_text(
            json.dumps(json.loads(settings.read_text()) | {"model_max_length": 9999})
        )
        return str(tmp_path)

    return save


def test_roberta_reads_512_tokens_and_cut_weights_are_named(roberta, tmp_path):
    from rte_mln.features.encoders.torch_encoder import TorchEncoder

    folder = roberta("RobertaForSequenceClassification")
    assert len(TorchEncoder(folder, "float32").read([("day " * 900, "A day.")])) == 1
    weights = tmp_path / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(rte_mln.InputError, match="cut or damaged"):
        TorchEncoder(folder, "float32")


def test_a_checkpoint_with_no_head_is_refused(roberta):
    with pytest.raises(rte_mln.InputError, match="no trained weights for classifier"):
        backends.load_encoder(roberta("RobertaModel"))


def test_a_signature_names_the_encoders_revision_and_the_graph(hybrid, pairs):
    report = rte_mln.evaluate(hybrid, pairs).to_dict()
    assert re.search(
        rf"encoder:{DEFAULT_ENCODER}@[0-9a-f]{{40}}\+int8\|graph:news", report["signature"]
    )
