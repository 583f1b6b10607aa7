"""Movement quality: how typical a movement is beside reference clusters. Pure."""
