"""Fine-tuning on TRL, PEFT and Accelerate. What is taught, and how it is scored, is decided in `seenit.train`."""

import os

os.environ["TRL_EXPERIMENTAL_SILENCE"] = "1"
os.environ["VLLM_NO_USAGE_STATS"] = "1"
os.environ["VLLM_DO_NOT_TRACK"] = "1"
