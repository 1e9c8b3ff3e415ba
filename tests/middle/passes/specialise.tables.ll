; A read of a known table is a `Pick`, and two in a row are one.

declare ptr @secc.subscript.ppi64i64i64(ptr, i64, i64, i64) nounwind willreturn memory(none)

@first = global [3 x i64] [i64 2, i64 0, i64 1]
@second = global [3 x i64] [i64 10, i64 20, i64 30]

define i32 @secc.start(i64 "secc.private" %k) {
  %at = call ptr @secc.subscript.ppi64i64i64(ptr @first, i64 %k, i64 3, i64 1)
  %place = load i32, ptr %at, !secc.region !0
  %index = sext i32 %place to i64
  %next = call ptr @secc.subscript.ppi64i64i64(ptr @second, i64 %index, i64 3, i64 1)
  %entry = load i32, ptr %next, !secc.region !1
  ret i32 %entry
}
; CHECK: [[ENTRY:%.*]] = call i32 @secc.pick{{.*}}(i64 %0, i32 30, i32 10, i32 20)
; CHECK-NEXT: ret i32 [[ENTRY]]

!0 = !{i32 0}
!1 = !{i32 1}
