static int data[8];

static void sort(void) {
    for (int i = 1; i < 8; i++) {
        int j = i;
        _Pragma("loopbound min 0 max 7")
        while (data[j] < data[j - (j > 0)]) {
            int kept = data[j];
            data[j] = data[j - 1];
            data[--j] = kept;
        }
    }
}

int main(void) {
    for (int i = 0; i < 8; i++) data[i] = i * 5 % 8;
    sort();
    for (int i = 0; i < 8; i++)
        if (data[i] != i) return 1;
    return 0;
}
