def repeated(text):
    """The words that stand more than once, in lower case and in the order they first appear."""
    words = text.lower().split()
    found = []
    for word in words:
        if words.count(word) > 1 and word not in found:
            found.append(word)
    return found
