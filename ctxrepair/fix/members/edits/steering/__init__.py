"""Letting the error and the hint steer: ranked candidates go in, and come out with more, in a new order.

Start at `steer.py`.
"""
