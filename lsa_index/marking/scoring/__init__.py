"""How much of what was asked does an essay cover, and where?"""
