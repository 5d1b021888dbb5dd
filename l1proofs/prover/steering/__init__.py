"""The second search: a wide pool of instances, from which counter-models pick what a proof needs."""
