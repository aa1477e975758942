"""The goodfork command, training and benchmarks."""
