input open int start;

static int descend(int n) {
    if (n == 0) return 0;
    return 1 + descend(n - 1);  // fault
}

int main(void) { return descend(start); }
