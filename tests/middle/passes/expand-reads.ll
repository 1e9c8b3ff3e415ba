; A `Pick` tests only where neighbours differ. A load becomes a loop.

declare void @use(i32)
declare ptr @secc.subscript.ppi64i64i64(ptr, i64, i64, i64) nounwind willreturn memory(none)

declare i32 @secc.pick(i64, i32, i32, i32, i32) nounwind willreturn memory(none)

define i32 @secc.start(ptr %a, i64 %n, i64 "secc.private" %k) {
  %picked = call i32 @secc.pick(i64 %k, i32 5, i32 5, i32 9, i32 9)
  call void @use(i32 %picked)
  %place = call ptr @secc.subscript.ppi64i64i64(ptr %a, i64 %k, i64 %n, i64 1)
  %x = load i32, ptr %place, !secc.region !0, !secc.private !2
  ret i32 %x
}
; CHECK: define
; CHECK-NEXT: [[TEST:%.*]] = icmp sge i64 %k, 2
; CHECK-NEXT: [[PICKED:%.*]] = call i32 @secc.update{{.*}}(i1 [[TEST]], i32 9, i32 5, i32 5)
; CHECK-NEXT: @use(i32 [[PICKED]])
; CHECK-NOT: @secc.subscript
; CHECK: icmp slt i64 [[POSITION:%.*]], %n
; CHECK: icmp sge i64 %k, [[POSITION]]

!0 = !{i32 0}
!2 = !{}
