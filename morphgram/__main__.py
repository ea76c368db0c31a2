from morphgram.cli import main

main(prog_name="morphgram")
