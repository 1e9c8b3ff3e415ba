; A long open table is read in rows of 30. A short one is left to its scan.

declare ptr @secc.subscript.ppi64i64i64(ptr, i64, i64, i64) nounwind willreturn memory(none)

define i32 @secc.start(ptr %long, ptr %short, i64 "secc.private" %k) {
  %far = call ptr @secc.subscript.ppi64i64i64(ptr %long, i64 %k, i64 900, i64 1)
  %x = load i32, ptr %far, !secc.region !0
  %near = call ptr @secc.subscript.ppi64i64i64(ptr %short, i64 %k, i64 25, i64 1)
  %y = load i32, ptr %near, !secc.region !0
  %sum = add i32 %x, %y
  ret i32 %sum
}
; CHECK: phi i64 [ 30,
; CHECK: store i1
; CHECK: icmp slt i64 {{.*}}, 30
; CHECK-NOT: ptr %far
; CHECK: %y = load i32, ptr %near

!0 = !{i32 0}
