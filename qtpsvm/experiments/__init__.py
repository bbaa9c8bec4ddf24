"""Experiments that train many models: the paper's protocol, and curves against noise."""
