static void wipe(void *secret, int size) {
    char *bytes = secret;
    for (int i = 0; i < size; i++) bytes[i] = 0;  // fault
}

int main(void) {
    int words[2] = {1, 2};
    wipe(words, 6);
    return 0;
}
