"""The transistor engine: it integrates a pass's device list, with a channel of a clip on a die in each SIMD lane."""
