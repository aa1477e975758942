import subprocess
import sys

# In a process of its own, since torch and FAISS must not meet.
COMPARISON = """
import torch
from transformers import DebertaV2Config, DebertaV2ForSequenceClassification
from scripts.train.plain_deberta import logits

torch.manual_seed(0)
config = DebertaV2Config(
    vocab_size=50, hidden_size=24, pooler_hidden_size=24, intermediate_size=32, num_labels=4,
    num_hidden_layers=3, num_attention_heads=3, initializer_range=0.5, relative_attention=True,
    max_relative_positions=4, pos_att_type=["p2c", "c2p"], share_att_key=True,
    norm_rel_ebd="layer_norm", position_biased_input=False,
)
model = DebertaV2ForSequenceClassification(config).eval()
for length in (1, 3, 12):
    tokens = torch.randint(1, 50, (1, length))
    print(torch.allclose(logits(model, tokens), model(tokens).logits, atol=1e-4))
"""


def test_the_exported_forward_pass_gives_what_the_librarys_does():
    printed = subprocess.check_output([sys.executable, "-c", COMPARISON], text=True)
    assert printed.split() == ["True"] * 3
