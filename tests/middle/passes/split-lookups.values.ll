; 36 entries take 5 tests for the row, and 5 for the column.

declare i8 @secc.pick(i64,
    i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8,
    i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) nounwind willreturn memory(none)

define i8 @secc.start(i64 "secc.private" %k) {
  %x = call i8 @secc.pick(i64 %k,
    i8 0, i8 1, i8 4, i8 9, i8 16, i8 25, i8 36, i8 49, i8 64, i8 81, i8 100, i8 20,
    i8 43, i8 68, i8 95, i8 23, i8 54, i8 87, i8 21, i8 58, i8 97, i8 37, i8 80, i8 24,
    i8 71, i8 19, i8 70, i8 22, i8 77, i8 33, i8 92, i8 52, i8 14, i8 79, i8 45, i8 13)
  ret i8 %x
}
; CHECK: icmp sge i64 %k, 6
; CHECK-COUNT-9: icmp sge i64 %k,
; CHECK-NOT: icmp
