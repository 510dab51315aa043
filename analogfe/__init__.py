"""Power, accuracy and yield of subthreshold analog audio front ends."""
