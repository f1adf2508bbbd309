import random

from words import repeated

chance = random.Random(1)
print(len(repeated(" ".join(f"word{chance.randrange(3000)}" for _ in range(4000)))))
