LIMIT = 80


def is_brief(trial, words=LIMIT):
    return len(trial.answer.split()) <= words


def quality(trial, floor=0.9):
    return floor
