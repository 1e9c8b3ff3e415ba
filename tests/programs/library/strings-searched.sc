#include <stdio.h>
#include <string.h>
input private char s[6], c;

static int place(const char *found) { return found ? (int)(found - s) : -1; }

int main(void) {
    printf("%d %d %d\n", place(strchr(s, c)), place(strrchr(s, c)), place(strchr(s, 'z')));
    printf("%d %d %d\n", place(strstr(s, "b,")), place(strstr(s, ",,")), place(strpbrk(s, "xb")));
    printf("%d %d %d\n", (int)strspn(s, ",a"), (int)strcspn(s, "b"), !strchr("aeiou", s[0]));
    char line[] = " one, two";
    for (char *word = strtok(line, " ,"); word; word = strtok(NULL, " ,")) puts(word);
}
