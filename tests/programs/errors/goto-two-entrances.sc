input open int n;

int main(void) {
    if (n) goto second;
first:
    n--;
second:  // error: goto
    if (n > 0) goto first;
    return 0;
}
