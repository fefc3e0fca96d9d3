"""Archives and workbooks, made in memory."""

import io
import tarfile
import zipfile

from xlsxwriter import Workbook


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return packed.getvalue()


def tarred(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def xlsx(rows):
    """The members of a workbook with texts, labels, numbers and a date."""
    packed = io.BytesIO()
    with Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("text", "label"), *rows]):
            sheet.write_row(number, 0, [*row, number])
        sheet.write(1, 3, 45000.5, book.add_format({"num_format": "yyyy-mm-dd"}))
    with zipfile.ZipFile(packed) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "theme" not in name}
