"""What students really add to a notebook, as edits of a small one whose answers are right.

Each habit takes the cells and an exercise. The student's machine has a package `at_home`, a folder
`drive` with a file in it, and a variable `LAB_USER`. The grader has none of them.
"""

import copy
import textwrap

from devtools.sample_class import code_cell

# Parameters, and a right result that needs nothing but numpy.
EXERCISES = {
    "sigmoid": ("z", "1 / (1 + np.exp(-z))"),
    "accuracy": ("y_true, y_pred", "np.mean(y_true == y_pred)"),
}

# Lines above an import that the answer needs. They pass in the kernel, and most fail in the grader.
ABOVE_AN_IMPORT = [
    "import os\nos.chdir(os.environ['LAB_DRIVE'])",
    "import os\nos.chdir('drive')",
    "import os\nos.chdir('/')",
    "%cd -q drive",
    "from at_home import drive\ndrive.mount('/content/drive')",
    "import at_home as h, json\nh.drive.mount(json.dumps(1))",
    "from at_home import *",
    "import pandas as pd\nmine = pd.read_csv('mine.csv')\nmine.head()",
    "import os\nassert os.environ.get('LAB_USER')",
    "import os\nif 'LAB_USER' not in os.environ:\n    raise RuntimeError('set LAB_USER')",
    "import subprocess\nsubprocess.run(['true'], check=True)",
    "found = !echo here\nfirst = found[0]",
    "!echo it's here (really",
    "n = int(input('n? '))",
    "while input('again? ') != '7':\n    pass",
    "import getpass\nkey = getpass.getpass()",
    "%matplotlib inline\n%config InlineBackend.figure_format = 'retina'",
    "%load_ext storemagic\n%precision 3\n%env SEED=1",
    "np.exp?",
    "%timeit -n 2 -r 1 np.zeros(2)",
    "best = %timeit -o -q -r1 -n1 np.zeros(2)\nbest.average",
    "import asyncio\nawait asyncio.sleep(0.001)",
    "from IPython.display import Markdown, clear_output\ndisplay(Markdown('hi'))\nclear_output()",
    "get_ipython().kernel.session",
    "import warnings\nwarnings.filterwarnings('ignore')",
    "try:\n    import at_home\nexcept ImportError:\n    at_home = None",
    "import seaborn as sns\nsns.set_theme()",
]

# Cells of their own, anywhere. Some fail in the kernel too.
SCRATCH = [
    "pip --version",
    "ls",
    "np.exp??",
    "%%bash\necho hi",
    "%%html\n<b>hi</b>",
    "%%timeit -n1 -r1\nnp = None",
    "undefined_name\nnp = None",
    "1 / 0\ndel np",
    "oops(",
    "import sys\nsys.exit()",
    "# a note to myself",
    "%who",
]

# Cells to stand before the answer cell, and then that cell. `DEF` is the function's first line.
ANSWERS = [
    ["DEF\n    out = []\n    %time out.append(RESULT)\n    return out[0]"],
    ["DEF\n    out = %time RESULT\n    return out"],
    ["DEF\n    !echo working\n    %matplotlib inline\n    return RESULT"],
    ["%%time\nimport os\nos.environ['LAB_USER']\nDEF\n    return RESULT"],
    ["%%capture said\nprint('hi')\nimport at_home\nimport math", "said.stdout\nDEF\n    return RESULT + 0 * math.pi"],
    ["import at_home, math\nDEF\n    return RESULT + 0 * math.pi"],
    ["from math import e, absent_in_the_grader, pi\nDEF\n    return RESULT + 0 * pi"],
    ["import at_home\ndef NAME(PARAMETERS) -> at_home.Array | None:\n    return RESULT"],
    ["import os\nif True:\n    os.environ['LAB_USER']\n    import math\nDEF\n    return RESULT + 0 * math.pi"],
    ["try:\n    import at_home\n    import math\nexcept ImportError:\n    pass\nDEF\n    return RESULT + 0 * math.pi"],
    ["with open('mine.csv'):\n    import math", "DEF\n    return RESULT + 0 * math.pi"],
    ["DEF\n    %timeit -q -n2 -o -r 1 RESULT\n    %cd -q .\n    return RESULT"],
    ["from __future__ import annotations\ndef NAME(PARAMETERS) -> Undefined:\n    return RESULT"],
    ["%%writefile NAME_file.py\nimport numpy as np\nDEF\n    return RESULT", "%run NAME_file.py"],
    ["%%file NAME_file.py\nimport numpy as np\nDEF\n    return RESULT", "from NAME_file import *"],
    ["%pylab inline", "DEF\n    return RESULT + 0 * pi"],
    ["import asyncio\nasync def zero():\n    await asyncio.sleep(0)\n    return 0\nNAME_zero = await zero()\nDEF\n    return RESULT + NAME_zero"],
    ["2 - 2", "NAME_zero = _\nDEF\n    return RESULT + NAME_zero"],
    ["DEF\n    display(1)\n    input('go on?')\n    return RESULT"],
    [">>> DEF\n...     return RESULT"],
    ["    DEF\n        return RESULT"],
    ["DEF\n    return RESULT\nimport inspect\nassert 'return' in inspect.getsource(NAME)"],
    ["DEF\n    return RESULT\nundefined_name\nDEF\n    return None"],
    ["DEF\n    return RESULT", "undefined_name\nDEF\n    return None"],
    ["DEF\n    return None", "import os\nos.environ['LAB_USER']\nDEF\n    return RESULT"],
    ["n = 5", "import os\nos.environ['LAB_USER']\nfor n in [0]:\n    NAME_zero = n\nDEF\n    return RESULT + NAME_zero"],
    ["DEF\n    return RESULT\nimport sys\nsys.exit()"],
    ["DEF\n    return RESULT\nraise NotImplementedError"],
    ["def NAME_helper(PARAMETERS):\n    return RESULT", "NAME = NAME_helper"],
    ["DEF\n    return RESULT", "import functools\nNAME = functools.partial(NAME)"],
    ["import pandas as pd\nDEF\n    return RESULT + pd.Series([0]).sum()"],
    ["from tqdm import tqdm\nDEF\n    for _ in tqdm(range(1)):\n        return RESULT"],
    ["from tqdm.auto import trange\nDEF\n    for _ in trange(1):\n        return RESULT"],
    ["from tqdm.notebook import tqdm\nDEF\n    for _ in tqdm([0]):\n        return RESULT"],
    ["import seaborn as sns\nNAME_axes = sns.histplot([1, 2])\nDEF\n    return RESULT + 0 * len(NAME_axes.patches)"],
]  # fmt: skip

PLAIN = "DEF\n    return RESULT"
WRONG = "DEF\n    return None"
STUB = "DEF\n    raise NotImplementedError"


def filled(template, name):
    parameters, result = EXERCISES[name]
    text = template.replace("DEF", "def NAME(PARAMETERS):").replace("RESULT", result)
    return text.replace("NAME", name).replace("PARAMETERS", parameters)


class Draft:
    """The cells of one exercise, in the notebook and in the order in which the student ran them."""

    def __init__(self, cells, name):
        self.cells, self.name = cells, name
        self.answer, self.check, self.setup = (
            self._find(i) for i in (name, f"check_{name}", "setup")
        )
        self.answer["source"] = filled(PLAIN, name)

    def _find(self, grade_id):
        return next(c for c in self.cells if c["metadata"].get("nbgrader", {}).get("grade_id") == grade_id)  # fmt: skip

    def write(self, cell, template):
        cell["source"] = filled(template, self.name)

    def add(self, template, *, above=None, below=None, like=None):
        cell = copy.deepcopy(like or code_cell(""))
        self.write(cell, template)
        places = [id(each) for each in self.cells]
        place = places.index(id(above)) if above else places.index(id(below or self.cells[-1])) + 1
        self.cells.insert(place, cell)
        return cell


def answer_with(*templates):
    def habit(draft):
        for template in templates[:-1]:
            draft.add(template, above=draft.answer)
        draft.write(draft.answer, templates[-1])

    return habit


def above_an_import(lines, *, own_cell):
    needed = f"{lines}\nimport math as NAME_math"
    answer = "DEF\n    return RESULT + 0 * NAME_math.pi"
    return answer_with(needed, answer) if own_cell else answer_with(f"{needed}\n{answer}")


def scratch(source):
    return lambda draft: draft.add(source, above=draft.check) and None


# The habits below move cells. One may return cells to run again, after the whole notebook has run.


def above_the_check(draft):
    draft.write(draft.answer, STUB)
    draft.write(draft.check, f"{PLAIN}\n\ncheck('NAME')  # done")


def result_below_the_check(draft):
    draft.check["source"] += filled("\nNAME = 0.9", draft.name)


def in_the_set_up_cell(draft):
    draft.setup["source"] += filled(f"\n\n{PLAIN}", draft.name)
    draft.write(draft.answer, STUB)
    return [draft.setup, draft.check]


def blank_copy_below(draft):
    draft.add(STUB, below=draft.answer, like=draft.answer)
    return [draft.answer, draft.check]


def half_done_stub_below(draft):
    draft.write(draft.answer, "import math\nDEF\n    x = 1\n    raise NotImplementedError")
    return [draft.add(PLAIN, above=draft.answer), draft.check]


def wrong_copy_run_earlier(draft):
    draft.add(WRONG, below=draft.answer, like=draft.answer)
    return [draft.answer, draft.check]


def mended_and_checked_below(draft):
    draft.write(draft.answer, WRONG)
    draft.add(f'{PLAIN}\ncheck("NAME")', below=draft.check)


def mended_below_and_checked_above(draft):
    draft.write(draft.answer, WRONG)
    return [draft.add(PLAIN), draft.check]


def mended_before_the_progress_list(draft):
    draft.write(draft.answer, WRONG)
    draft.add(PLAIN)
    draft.add('progress("NAME")')


def spoilt_and_checked_below(draft):
    draft.add(f'{WRONG}\ncheck("NAME")', below=draft.check)


def helpers_at_the_end(draft):
    draft.write(draft.answer, "DEF\n    return NAME_helper(PARAMETERS)")
    helper = draft.add("def NAME_helper(PARAMETERS):\n    return RESULT + NAME_zero")
    return [helper, draft.add("NAME_zero = 0"), draft.answer, draft.check]


def helper_mended_below(draft):
    draft.add("def NAME_helper(PARAMETERS):\n    return None", above=draft.answer)
    draft.write(draft.answer, "DEF\n    return NAME_helper(PARAMETERS)")
    return [draft.add("def NAME_helper(PARAMETERS):\n    return RESULT"), draft.check]


def decorator_below(draft):
    draft.write(draft.answer, f"@NAME_same\n{PLAIN}")
    return [draft.add("NAME_same = lambda f: f", below=draft.answer), draft.answer, draft.check]


def split_over_cells(draft):
    draft.write(draft.answer, STUB)
    draft.add(f"class NAME_box:\n{textwrap.indent(PLAIN, '    ')}", above=draft.check)
    draft.add("NAME = NAME_box.NAME", above=draft.check)


def made_raw_afterwards(draft):
    draft.write(draft.answer, STUB)
    draft.add(PLAIN, above=draft.check)["becomes"] = "raw"


def helper_made_raw_afterwards(draft):
    draft.write(draft.answer, "DEF\n    return NAME_helper(PARAMETERS)")
    draft.add("def NAME_helper(PARAMETERS):\n    return RESULT", above=draft.answer)["becomes"] = (
        "raw"
    )


HABITS = [
    *(answer_with(*templates) for templates in ANSWERS),
    *(above_an_import(lines, own_cell=n % 2) for n, lines in enumerate(ABOVE_AN_IMPORT)),
    *map(scratch, SCRATCH),
    above_the_check,
    result_below_the_check,
    in_the_set_up_cell,
    blank_copy_below,
    half_done_stub_below,
    wrong_copy_run_earlier,
    mended_and_checked_below,
    mended_below_and_checked_above,
    mended_before_the_progress_list,
    spoilt_and_checked_below,
    helpers_at_the_end,
    helper_mended_below,
    decorator_below,
    split_over_cells,
    made_raw_afterwards,
    helper_made_raw_afterwards,
]
