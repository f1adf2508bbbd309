"""Part a model's thinking from its answer."""

import re

_MARK = re.compile(r"^ {0,3}```|</?(?:think|thinking|reasoning)>|\[/?THINK\]", re.MULTILINE)


def split_thinking(content: str) -> tuple[str, str]:
    """(answer, thinking). A tag in a code fence or in a quoted string is part of the answer."""
    answer, thoughts = "", []
    position, fenced, thinking = 0, False, False
    for mark in _MARK.finditer(content):
        closes = "/" in mark[0]
        before = content[position : mark.start()]
        if mark[0].endswith("```"):
            fenced ^= not thinking
        elif thinking and closes:
            thoughts.append(before)
            position, thinking = mark.end(), False
        elif (
            thinking
            or _is_quoted(content, mark)
            or (fenced and not (closes and not thoughts and _stands_alone(content, mark)))
        ):
            continue
        elif closes:  # the server's template wrote the opening tag
            thoughts.append(answer + before)
            answer, position, fenced = "", mark.end(), False
        else:
            answer, position, thinking = answer + before, mark.end(), True
    if thinking:
        thoughts.append(content[position:])
    else:
        answer += content[position:]
    return answer.strip(), "\n".join(thoughts).strip()


def _stands_alone(content: str, mark: re.Match[str]) -> bool:
    """Thinking may leave a fence open, so such a closing tag counts even inside one."""
    return f"\n{mark[0]}\n" in content[mark.start() - 1 : mark.end() + 1] + "\n"


def _is_quoted(content: str, mark: re.Match[str]) -> bool:
    start = content.rfind("\n", 0, mark.start()) + 1
    rest = content[mark.end() :].partition("\n")[0]
    return '"' in content[start : mark.start()] and '"' in rest
