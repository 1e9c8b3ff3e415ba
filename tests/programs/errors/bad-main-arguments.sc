int main(int argc, char **argv) {
    return argc;  // error: bad-main
}
