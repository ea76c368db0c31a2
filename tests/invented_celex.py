"""Rows in CELEX's layouts. Every word, number and count is invented."""


def english_lemma(number, head, tokens, status, *parses):
    """A parse is StrucLab, or (StrucLab, Def, StrucAllo, StrucSubst, StrucOpac)."""
    fields = [number, head, tokens, status, "", len(parses)]
    for parse in parses or [("", "N", "", "", "")]:
        text, default, *flags = (parse, "Y", "N", "N", "N") if isinstance(parse, str) else parse
        fields += [*"NNNN", default, head, "2", "S", *"NNN", "", "N", "N", "S", text, *flags]
    return "\\".join(map(str, fields))


BLICKER = "((blick)[V],(er)[N|V.])[N]"
FILES = {
    "english/eml/eml.cd": [
        english_lemma(1, "blick", 120, "M", "(blick)[V]"),
        english_lemma(2, "blicker", 9, "C", BLICKER),
        english_lemma(3, "zorp", 0, "U"),
        english_lemma(4, "blick", 7, "Z", "((blick)[V])[N]"),
        english_lemma(
            5,
            "unblickable",
            3,
            "C",
            ("(((un)[V|.V],(blick)[V])[V],(able)[A|V.])[A]", "N", "N", "N", "N"),
            ("((un)[A|.A],((blick)[V],(able)[A|V.])[A])[A]", "Y", "N", "N", "N"),
        ),
        english_lemma(6, "blickerish", 1, "C", f"({BLICKER},(ish)[A|N.])[A]"),
        english_lemma(7, "fepth", 5, "C", ("((feep)[A],(th)[N|A.])[N]", "Y", "CD", "N", "N")),
        english_lemma(8, "daxee", 2, "C", ("((daxate)[V],(ee)[N|V.])[N]", "Y", "N", "Y", "N")),
        english_lemma(9, "wugdax", 4, "C", ("((wug)[N],(dax)[N])[N]", "Y", "N", "N", "Y")),
        english_lemma(10, "wug o'dax", 6, "C", "((wug)[N],(o'dax)[N])[N]"),
    ],
    "english/epl/epl.cd": [
        r"1\blick\120\1\P\'blIk\[CCVCC]\[blIk]",
        r"2\blicker\9\2\P\'blI-k@R\[CCV][CVC]\[blI][k@r*]\S\'bli-k@R\[CCV][CVC]\[bli][k@r*]",
    ],
    "english/esl/esl.cd": [r"3\zorp\0\2\N"],
    "english/emw/emw.cd": [
        r"11\blick\40\1\i\@",
        *(
            rf"{12 + n}\blicked\15\1\{code}\@+ed"
            for n, code in enumerate(["a1S", "a2S", "a3S", "aP"])
        ),
        r"16\blicked\20\1\pa\@+ed",
        r"21\gleed\8\2\i\@",
        r"22\gleed\3\2\a1S\IRR",
        r"23\glode\1\2\a1Sr\IRR",
        r"31\wug\5\3\S\@",
        r"32\wugs\2\3\P\@+s",
        r"41\blick up\1\4\i\@ @",
        r"42\blicked up\1\4\a1S\@+ed @",
    ],
    "english/epw/epw.cd": [
        r"11\blick\40\1\1\P\'blIk\[CCVC]\[blIk]",
        *(rf"{n}\blicked\15\1\1\P\'blIkt\[CCVCC]\[blIkt]" for n in range(12, 17)),
        r"21\gleed\8\2\1\P\'glid\[CCVVC]\[gli:d]",
        r"22\gleed\3\2\1\P\'glEd\[CCVC]\[glEd]",
    ],
    "german/gml/gml.cd": [
        r"1\Wuegsdax\4\C\1\Y\Y\Y\Wueg+s+Dax\NxN\N\N\N"
        r"\((Wueg)[N],(s)[N|N.N],(Dax)[N])[N]\N\Y\N\N\S1/P1\N",
        r"2\Wueg\9\M\1\N\N\Y\Wueg\N\N\N\N\(Wueg)[N]\N\N\N\N\S1/P1\N",
        r"3\Fepitaet\1\C\1\N\N\Y\fep+itaet\Ax\N\N\N\((fep)[A],(itaet)[N|A.])[N]\N\N\N\N\S3\N",
        r"4\Bluel\1\M\1\N\N\Y\Bluel\N\N\N\N\(Bluel)[N]\N\N\N\N\S1\N",
    ],
    "german/gol/gol.cd": [r'1\W"ugsdax\4', r'2\W"ug\9', r'3\Fepit"at\1', r"4\Bluel\1"],
    "german/gpl/gpl.cd": [r"2\Wueg\9\'vyk\[vy:k]"],
    "german/gmw/gmw.cd": [
        r"1\feppen\4\1\13PIE,13PKE,i",
        r"2\feppte\3\1\13SIA,13SKA",
        r"3\anfeppen\2\2\i",
        r"4\feppte an\1\2\13SIA/,13SKA/",
    ],
    "DUTCH/DML/DML.CD": [
        r"1\wugendaks\4\C\1\Y\Y\Y\wug+en+daks\NxN\N\N\((wug)[N],(en)[N|N.N],(daks)[N])[N]\N\Y\N"
    ],
    "DUTCH/DMW/DMW.CD": [r"1\wuggen\5\1\i", r"2\wugde\2\1\ve"],
    "DUTCH/DPW/DPW.CD": [r"1\wuggen\5\1\'w}-G@\[CV][CV]\x", r"2\wugde\2\1\'w}G-d@\[CVC][CV]\x"],
}


def write_database(folder):
    for name, rows in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join(rows) + "\n")
    return folder
