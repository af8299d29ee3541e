"""Pretrained models that run on this machine. Each needs an optional extra."""

import os

# These libraries report on their use unless they are told not to, and read this when imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
