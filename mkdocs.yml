site_name: morphgram
site_description: Probabilistic grammars of words, for modelling how people judge new ones
# Pages link to files, so the built site also opens without a server.
use_directory_urls: false
hooks: [tools/site_hooks.py]
watch: [README.md, CHANGELOG.md, morphgram, corpora_tools]

nav:
  - Home: index.md
  - Which model?: models.md
  - Tutorials:
      - A grammar from your own words: tutorial-grammar.md
      - From glossed text: tutorial-glossed.md
      - An acceptability study: tutorial-study.md
      - The shell, pictures and notebooks: tutorial-interactive.md
      - A model of your own: tutorial-formalism.md
  - Guides:
      - Parsing and scoring: words.md
      - Judging new words: judge.md
      - Questions for a grammar: grammar-tools.md
      - The fragment grammar: fragment.md
      - Sequence models: sequence-models.md
      - Training without trees: segmented.md
      - Inflecting new words: pair-models.md
      - Whole paradigms: paradigms.md
      - Minimal generalization: rules.md
      - Testing on wug data: benchmark.md
      - Making stimuli: stimuli.md
      - Analysing ratings: ratings.md
      - Lexicons and data sets: converters.md
  - Reference:
      - Commands: commands.md
      - Python: api.md
      - Python, corpora_tools: api-corpora.md
      - File formats: formats.md
      - Grammars as text: notation.md
      - Mathematics: mathematics.md
      - The English data: english.md
      - Accuracy: accuracy.md
      - Speed: performance.md
      - Limits: limits.md
      - Architecture: architecture.md
      - Changelog: CHANGELOG.md
not_in_nav: corpora_tools/

theme:
  name: readthedocs
  highlightjs: false
  prev_next_buttons_location: bottom
extra_css: [style.css]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: null
            show_source: false
            show_bases: false
            show_root_heading: true
            show_root_full_path: false
            separate_signature: true
            merge_init_into_class: true
            show_overloads: false
            line_length: 100
            heading_level: 3
            # The methods that users call. The others serve morphgram itself, and may change.
            filters:
              - ^(fit|save|settings|summary|rule_table|sha256|learned_state|restore|with_settings)$
              - ^(learn|logprobs?|segment|parse|parses|parser|to_nltk|from_nltk|tag|pronounce)$
              - ^(outputs|wug|score_pairs|explain|for_cell)$

markdown_extensions:
  - mkdocs-click
  - pymdownx.highlight: { noclasses: true, pygments_style: xcode }
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
