{
    count = split("1000 500 100 50 10 5 1", values, " ")
    split("M D C L X V I", letters, " ")
    left = $1 + 0
    for (i = 1; i <= count; i++)
        for (; left >= values[i] + 0; left -= values[i])
            numeral = numeral letters[i]
    print numeral
}
