"""A trace format: it reads an outline with two spaces to a level."""

from tot_gui import InputError, TraceFormat, register


@register("outline")
class Outline(TraceFormat):
    title = "an indented outline"

    def accepts(self, source):
        return source.path.suffix == ".outline"

    def read(self, source):
        thoughts, above = [], []
        for number, line in enumerate(source.text.splitlines(), 1):
            level = (len(line) - len(line.lstrip())) // 2
            if level > len(above):
                raise InputError(f"Line {number} is indented too far.")
            if line.strip():
                thoughts.append({"id": number, "parents": above[:level][-1:], "text": line.strip()})
                above[level:] = [number]
        return [{"thoughts": thoughts}]
