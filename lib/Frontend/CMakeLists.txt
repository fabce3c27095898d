add_component(Frontend
  USES accc-IR accc-clang
  PRECOMPILE <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclCXX.h>
             <clang/AST/DeclTemplate.h> <clang/AST/DynamicRecursiveASTVisitor.h>
             <clang/AST/ExprCXX.h> <clang/AST/RecordLayout.h>
             <clang/AST/StmtCXX.h> <clang/Basic/Builtins.h>
             <clang/Basic/SourceManager.h> <clang/Lex/Lexer.h>
             <clang/Lex/Preprocessor.h>)
